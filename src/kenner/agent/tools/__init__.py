"""Tools: how they are declared, and the one place where they are checked and run."""

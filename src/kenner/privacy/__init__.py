"""Finding and replacing identifying text."""

"""What the pages show, gathered from the packages below."""

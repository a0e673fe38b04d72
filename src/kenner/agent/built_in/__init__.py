"""Built-in mode: answers by meaning, on the local encoders alone. It never invents text."""

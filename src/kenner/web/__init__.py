"""What runs in a browser: the chat widget and the staff console."""

"""The chat widget, `<kenner-chat>`: ES modules, which `script.py` serves as one file."""

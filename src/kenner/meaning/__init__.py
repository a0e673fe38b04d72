"""What a text means, as far as small classifiers on the local encoders can tell."""

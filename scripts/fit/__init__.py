"""Fits the weights and thresholds in src/kenner/meaning/weights.toml. Run it as `python -m scripts.fit`."""

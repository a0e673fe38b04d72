"""A self-hosted support agent that remembers."""

"""Coding agents' notes: Markdown in, topics, staleness, Markdown out."""

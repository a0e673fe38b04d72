"""Imports the tickets of another help desk."""

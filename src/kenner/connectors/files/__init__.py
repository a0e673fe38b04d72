"""Reads files as other programs write them: JSON, CSV, dates, HTML and mail."""

"""Imports help articles as solutions."""

"""Kenner as a Chatwoot agent bot."""

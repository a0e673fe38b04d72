"""Fernpost, an invented company that sends email and webhooks for its customers."""

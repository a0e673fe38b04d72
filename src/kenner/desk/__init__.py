"""Customers, tickets, messages, feedback, export and erasure."""

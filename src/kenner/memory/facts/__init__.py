"""Lasting facts about a customer: finding them in messages, keeping them true, and the customer's control."""

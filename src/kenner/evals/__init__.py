"""Behaviour checks that users run on their own agent."""

"""Other programs and their formats: MCP, Chatwoot, Hindsight, help desk exports and help articles."""

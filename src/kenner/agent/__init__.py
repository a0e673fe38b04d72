"""The agent: tools, context, the ways to answer, confirmations, limits and the request log."""

"""Language-model providers. pydantic-ai is slow to import, so only `providers` imports it at the top."""

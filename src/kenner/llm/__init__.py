"""Language-model providers. pydantic-ai is slow to import, so only `providers` and `calls` import it at the top."""

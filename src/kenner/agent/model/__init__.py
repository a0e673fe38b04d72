"""Answering with a language model. Imported only when one is set, since pydantic-ai is slow to import."""

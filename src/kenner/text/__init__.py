"""Plain text work that needs no model: languages, sentences, keywords, token counts."""

"""Banks, the journal, the curator and recall."""

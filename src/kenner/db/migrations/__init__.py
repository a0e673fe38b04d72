"""Alembic's environment and the migrations, which run at start."""

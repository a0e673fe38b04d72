"""Runs migrations inside the transaction that `opening.migrate` holds."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table="kenner_version", transactional_ddl=True
)
with context.begin_transaction():
    context.run_migrations()

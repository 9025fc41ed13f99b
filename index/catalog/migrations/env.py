"""Alembic's entry point. It runs inside the transaction of whoever opened the catalog."""

from alembic import context

from index.catalog.tables import metadata

connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
context.run_migrations()

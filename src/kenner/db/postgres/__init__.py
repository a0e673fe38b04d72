"""What only PostgreSQL needs. Importing any of it takes the `postgres` extra."""

"""Tables, migrations and the two search indexes."""

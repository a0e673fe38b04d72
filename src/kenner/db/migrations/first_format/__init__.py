"""The tables of migration 0001, by domain. Like every released migration, they are never edited."""

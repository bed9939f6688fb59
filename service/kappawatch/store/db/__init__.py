"""Connections, transactions, locks and the schema, alike on SQLite and PostgreSQL."""

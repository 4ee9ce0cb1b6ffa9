"""The log, the feeds and the accounts, on SQLite or PostgreSQL."""

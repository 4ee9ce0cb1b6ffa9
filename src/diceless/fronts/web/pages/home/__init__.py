"""The home page, and the ways to start a table."""

"""From a command to a saved record, and what the table does by itself."""

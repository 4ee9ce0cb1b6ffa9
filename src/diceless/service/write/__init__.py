"""From a command to a saved record, and the automatic moves and deadlines that nobody types."""

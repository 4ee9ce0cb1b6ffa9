"""The list of all commands, and the shared ones that need the feed or the parser."""

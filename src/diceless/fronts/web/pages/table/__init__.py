"""The table page and its requests: reading, commands, the socket and downloads."""

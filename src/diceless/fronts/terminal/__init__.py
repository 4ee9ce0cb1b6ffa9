"""The terminal: scripts, and a prompt."""

"""The commands that every game shares and that need only the table."""

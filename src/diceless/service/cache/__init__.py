"""The tables that are in memory, and how they are read from the log."""

"""What one seat sees: its view of the table, and its feed."""

"""A campaign as a file, and its story as something to read."""

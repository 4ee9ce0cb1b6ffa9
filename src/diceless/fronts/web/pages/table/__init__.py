"""The table page: its story, regions, forms, socket and downloads."""

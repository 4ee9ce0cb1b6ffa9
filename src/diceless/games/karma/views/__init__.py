"""What a seat sees of Karma: sheets, conflicts, prompts and sentences."""

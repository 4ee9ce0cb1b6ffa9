"""What a seat sees of Balance: sheets, conflicts, prompts and sentences."""

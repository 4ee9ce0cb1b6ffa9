"""What a seat sees of Dharma: sheets, conflicts, prompts and sentences."""

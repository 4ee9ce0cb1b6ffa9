"""What a seat sees of Dharma: sheets, combats, the odds, prompts and the web page's picture."""

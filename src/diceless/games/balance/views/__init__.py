"""What a seat sees of Balance: sheets, conflicts, prompts and the web page's picture."""

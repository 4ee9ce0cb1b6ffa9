"""What a seat sees of Karma: sheets, conflicts, prompts and the web page's picture."""

"""The parts of the table page that are drawn on their own: entries, the card, sheets and forms."""

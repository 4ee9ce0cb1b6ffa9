"""Seats, scenes, posts, house rules and undo. It is handed a game, and knows no clock, chance or database."""

"""What the games and the table share. It imports nothing else of ours."""

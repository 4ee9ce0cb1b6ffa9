"""What every game's table has: seats, scenes, posts, house rules, deadlines and undo. It does no I/O."""

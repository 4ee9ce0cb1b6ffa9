"""Dharma's commands, each with the rule that decides it."""

"""Queries for the games: tables, logs, feeds, words and stored answers."""

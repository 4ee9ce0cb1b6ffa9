"""Notices that reach a player who is not at the table: mail, and a private Atom feed."""

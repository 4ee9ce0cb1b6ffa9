"""Queries for accounts, mailboxes and chat channels."""

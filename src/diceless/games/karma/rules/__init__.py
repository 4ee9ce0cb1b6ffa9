"""Karma's rules, as functions that its commands and views share."""

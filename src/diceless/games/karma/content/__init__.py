"""Karma's data files: the rules page, the sample adventure and the ready characters."""

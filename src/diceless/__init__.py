"""Diceless: role-playing without dice. Programs start from `diceless.api`."""

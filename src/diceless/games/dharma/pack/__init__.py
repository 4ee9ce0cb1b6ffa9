"""Packs, which hold Dharma's qualities, techniques and ready characters: their model, and reading one."""

"""The commands that start, fight, read and analyse a combat."""

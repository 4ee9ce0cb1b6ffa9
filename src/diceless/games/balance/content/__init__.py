"""Balance's rules page, sample adventure and ready characters, and its character files."""

"""The magic and rich displays."""

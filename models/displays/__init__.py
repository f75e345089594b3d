"""The reader of displays."""

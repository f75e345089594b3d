"""Search: the blocks of text that a video shows, the index that stores them, and queries on it."""

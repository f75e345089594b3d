"""The classifier that tells which line of a menu has received the highlight."""

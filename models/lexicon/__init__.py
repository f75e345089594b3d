"""The word list that settles doubtful letters."""

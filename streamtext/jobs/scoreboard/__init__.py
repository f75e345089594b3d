"""Reads the fields of a scoreboard, or of a broadcast's score bug, into values that can go on air."""

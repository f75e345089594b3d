"""Reads text aloud: each text once, in reading order, with advice on aiming the camera."""

"""The classifier that relates observations to tracks."""

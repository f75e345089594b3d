"""The built-in reader."""

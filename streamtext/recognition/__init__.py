"""Reading a straightened line of text."""

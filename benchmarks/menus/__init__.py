"""Generated menus with a moving highlight, and the score of speech on them."""

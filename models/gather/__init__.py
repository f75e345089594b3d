"""Puts all that training needs into one folder, which can be taken to a machine with a GPU."""

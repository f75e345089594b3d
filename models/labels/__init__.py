"""The fonts of the labels in the annotated picture."""

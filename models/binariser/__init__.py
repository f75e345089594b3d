"""The network of the `auto` binariser."""

"""How the weights of the MSER detector are made."""

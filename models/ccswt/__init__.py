"""How the weights of the CCSWT detector are made."""

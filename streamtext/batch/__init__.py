"""One job over many files: what is to be done, who does it, and what has been done already."""

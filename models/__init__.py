"""How the files in `streamtext/weights` are trained. Run the recipes from the repository root."""

"""From the catalogue's games to ratings, and the files that show them."""

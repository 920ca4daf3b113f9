"""The real game: an OpenRA release with our bridge laid over it."""

"""What a game's folder holds."""

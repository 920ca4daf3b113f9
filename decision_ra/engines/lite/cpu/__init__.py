"""The engine's own player. Fog hides things from it, and it pays, like any other player."""

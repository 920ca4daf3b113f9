"""A player on another machine."""

"""The engine's own player. It sees through fog and pays like any other."""

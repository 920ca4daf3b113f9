"""The guest's end of a game that is hosted elsewhere."""

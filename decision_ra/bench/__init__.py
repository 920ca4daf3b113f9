"""Rating players by whole games against the ladder, and calibrating it."""

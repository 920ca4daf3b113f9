"""Many games in one folder, under one budget. A schedule only says which games to play."""

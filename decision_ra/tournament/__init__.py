"""Many games: their schedule, their running and the ratings that follow."""

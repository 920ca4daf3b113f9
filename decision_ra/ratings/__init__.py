"""From game folders to ratings.json, ratings.csv and leaderboard.html."""

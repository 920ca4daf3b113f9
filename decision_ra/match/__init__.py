"""One game: its rules, the loop that plays it, its log and its folder."""

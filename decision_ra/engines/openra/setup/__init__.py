"""Getting OpenRA onto this machine, checking it, and opening replays in it."""

"""The schedules of a round robin."""

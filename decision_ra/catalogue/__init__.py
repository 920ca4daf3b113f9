"""Finds games in folders, zips and sites, and says what each one is."""

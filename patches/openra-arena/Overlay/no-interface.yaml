# Stands in for the game's sidebar and menus, which nobody here would see.
Container@INGAME_ROOT:

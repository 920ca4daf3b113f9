"""Getting OpenRA, its art and a .NET SDK onto this machine. `run.py` has the steps in order."""

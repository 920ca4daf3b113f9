# Neither trait is synced or conditional, so a replay plays the same without them.
World:
	SeededBots:

Player:
	CasualtyReports:

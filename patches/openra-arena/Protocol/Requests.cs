namespace Arena.Protocol;

// These mirror the models in decision_ra/game.

sealed record SideSetup(string Name, string Faction, string Cpu, int Handicap);

sealed record GameSetup(string Map, int Seed, Dictionary<string, SideSetup> Sides);

sealed record Command(
	string Kind, long[] Actors, long? Target, CPos? Cell, CPos? Source, string Item, int Count, string Stance, bool On, bool Queued,
	bool Strict, bool DryRun);

sealed record GameRequest(string Op, string Slot, int UntilTick, Command Order, string Item, string Winner);

sealed record PlaybackRequest(string Replay, int EndTick);

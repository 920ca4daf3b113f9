# The three weaker levels, made by holding back three of the release's bots. Its normal bot is left alone.
# Only figures of existing modules change: a new module or condition would put replays out of sync.
Player:
	# Beginner: one refinery, no defences, and a few riflemen who attack in fives.
	BaseBuilderBotModule@naval:
		AdditionalMinimumRefineryCount: 0
		StructureProductionInactiveDelay: 500
		BuildingFractions:
			barr: 1
			tent: 1
		BuildingLimits:
			silo: 1
			proc: 1
			dome: 0
			weap: 0
			spen: 0
			syrd: 0
			pbox: 0
			gun: 0
			ftur: 0
	UnitBuilderBotModule@naval:
		UnitsToBuild:
			e1: 100
		UnitLimits:
			e1: 8
			harv: 1
	SquadManagerBotModule@naval:
		SquadSize: 5
		SquadSizeRandomBonus: 2
		MinimumAttackForceDelay: 3000
		RushInterval: 3000

	# Easy: one refinery, a tower or two, and a small force of infantry and light vehicles.
	BaseBuilderBotModule@turtle:
		AdditionalMinimumRefineryCount: 0
		StructureProductionInactiveDelay: 300
		BuildingLimits:
			silo: 1
			proc: 1
			pbox: 1
			ftur: 1
			gun: 0
			tsla: 0
			dome: 0
			fix: 0
			kenn: 0
			spen: 0
			syrd: 0
	UnitBuilderBotModule@turtle:
		UnitLimits:
			harv: 1
			e1: 10
			e2: 2
			e3: 3
			apc: 1
			ftrk: 1
			jeep: 1
			1tnk: 1
			e4: 0
	SquadManagerBotModule@turtle:
		SquadSize: 12
		SquadSizeRandomBonus: 4
		MinimumAttackForceDelay: 1500
		RushInterval: 3000

	# Medium: two refineries, a few towers, and up to twenty units with tanks, which first attack after nine minutes.
	BaseBuilderBotModule@rush:
		BuildingLimits:
			silo: 1
			proc: 2
			pbox: 2
			ftur: 2
			gun: 1
			tsla: 0
			dome: 0
			kenn: 0
	UnitBuilderBotModule@rush:
		UnitLimits:
			harv: 2
			e1: 12
			e2: 0
			e3: 4
			e4: 0
			apc: 1
			ftrk: 1
			jeep: 1
			1tnk: 1
			2tnk: 2
			3tnk: 2
		UnitDelays:
			2tnk: 13000
			3tnk: 13000
	SquadManagerBotModule@rush:
		SquadSize: 19
		SquadSizeRandomBonus: 2

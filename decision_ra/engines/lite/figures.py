"""Every figure of the game. They are OpenRA's, and tests/lite/test_figures.py holds them to it.

Times are in ticks, and distances in steps of 1/1024 cell. A speed is steps a tick. `turn` and `aim` are how
fast the body and the turret swing, in 1/1024 turn a tick. A dash means none.
"""

BUILDINGS = """
id    name                  queue     cost  ticks  health  armor  sight  power  storage  weapons  needs
fact  Construction_Yard     -         2000  0      150000  wood   5120   0      0        -        -
powr  Power_Plant           building  300   180    40000   wood   4096   100    0        -        -
apwr  Advanced_Power_Plant  building  500   300    70000   wood   5120   200    0        -        dome
proc  Ore_Refinery          building  1400  840    90000   wood   5120   -30    2000     -        powr|apwr
barr  Soviet_Barracks       building  500   300    60000   wood   5120   -20    0        -        powr|apwr
kenn  Kennel                building  200   120    30000   wood   4096   -10    0        -        powr|apwr
weap  War_Factory           building  2000  1200   150000  wood   5120   -30    0        -        proc
dome  Radar_Dome            building  1500  900    100000  wood   10240  -40    0        -        proc
fix   Service_Depot         building  1200  720    80000   wood   5120   -30    0        -        weap
stek  Soviet_Tech_Center    building  1500  900    80000   wood   5120   -100   0        -        weap,dome
silo  Silo                  defense   150   90     30000   wood   4096   -10    3000     -        proc
ftur  Flame_Tower           defense   600   360    40000   heavy  6144   -20    0        fireball barr
tsla  Tesla_Coil            defense   1200  720    40000   heavy  7168   -100   0        coil     weap
"""

INFANTRY = """
id    name            cost  ticks  health  armor  sight  speed  weapons  from  needs
e1    Rifle_Infantry  100   60     5000    none   4096   54     carbine  barr  -
e2    Grenadier       160   96     5000    none   4096   68     grenade  barr  -
e3    Rocket_Soldier  300   180    4500    none   4096   54     dragon   barr  -
e4    Flamethrower    300   180    4000    none   4096   54     flamer   barr  ftur
e6    Engineer        400   240    2500    none   4096   54     -        barr  -
dog   Attack_Dog      200   120    1800    none   5632   100    jaw      kenn  -
shok  Shock_Trooper   350   210    5000    none   5120   54     shock    barr  stek,tsla
"""

VEHICLES = """
id    name                        cost ticks health armor sight speed turn aim drive   weapons    needs
mcv   Mobile_Construction_Vehicle 2000 1000  60000  light 4096  60    20   0   heavy   -          fix
harv  Ore_Truck                   1100 660   60000  heavy 4096  72    20   0   heavy   -          proc
ftrk  Mobile_Flak                 600  360   15000  light 6144  113   40   40  wheels  flak       -
apc   Armored_Personnel_Carrier   850  510   35000  heavy 5120  128   20   0   tracks  m60        -
v2rl  V2_Rocket_Launcher          900  540   20000  light 5120  72    20   0   wheels  scud       dome
3tnk  Heavy_Tank                  1150 690   60000  heavy 6144  60    20   20  tracks  105mm      fix
ttnk  Tesla_Tank                  1350 810   40000  light 7168  92    20   512 tracks  zap        tsla,stek
4tnk  Mammoth_Tank                2000 1200  90000  heavy 6144  43    20   8   tracks  120mm,tusk fix,stek
"""

# `gap` separates the shots of a burst, and `windup` comes before it. `flight` is the shot's speed: 0 hits at
# once. Damage falls off with each `spread` from the impact. The last four are percent of it by armour.
WEAPONS = """
id       look    damage reload burst gap windup range least flight scatter spread none wood light heavy
carbine  bullet  1000   20     1     0   0      5120  0     0      0       128    150  30   40    10
m60      bullet  1000   30     5     5   0      4096  0     0      0       128    150  10   30    10
flak     flak    2000   10     1     0   0      6144  0     0      0       213    40   10   60    10
grenade  grenade 6000   60     1     0   15     4096  0     136    554     256    60   100  25    25
dragon   missile 5000   50     1     0   0      5120  512   213    128     128    10   74   34    100
tusk     missile 5000   60     2     5   0      6656  512   341    128     256    100  74   60    24
scud     rocket  4500   240    1     0   0      10240 4096  170    213     341    90   75   70    40
105mm    shell   4000   70     2     5   0      4864  0     682    0       128    30   75   75    115
120mm    shell   6000   90     2     5   0      4864  0     682    0       128    30   75   75    115
flamer   flame   1000   50     15    1   8      5120  0     170    853     341    70   80   40    20
fireball flame   15000  70     2     20  0      5120  0     250    0       213    90   50   50    25
shock    tesla   4500   70     1     0   0      6144  0     0      0       42     1000 73   100   60
zap      tesla   10000  120    1     0   0      7168  0     0      0       42     1000 100  100   100
coil     tesla   10000  120    3     3   22     7168  0     0      0       42     1000 60   100   100
jaw      bite    100000 10     1     0   0      3072  0     0      0       0      100  100  100   100
wreck    shell   4000   0      1     0   0      0     0     0      0       426    90   75   60    25
"""
FALLOFF = (100, 37, 14, 5, 0)
ROCKET_FALLOFF = (1000, 368, 135, 50, 18, 7, 0)
ONLY_AT_INFANTRY = ("tusk", "jaw")
NEVER_AT_INFANTRY = ("120mm",)
DEATH_BLASTS = {"e2": "wreck", "v2rl": "scud"}
"""Every other vehicle leaves a `wreck`."""

# Each is the same from the left and from the right, so that both starts are alike.
FOOTPRINTS = {
    "fact": "xxx xxx xxx ===",
    "powr": "xx xx ==",
    "apwr": "xxx xxx ===",
    "proc": "_x_ xxx === ===",
    "barr": "xx xx ==",
    "weap": "xxx xxx ===",
    "dome": "xx xx ==",
    "fix": "_=_ === _=_",
    "stek": "xxx xxx ===",
}
EXITS = {
    "proc": ((1, 2),),
    "barr": ((1, 2), (0, 2)),
    "kenn": ((0, 1),),
    "weap": ((1, 2),),
    "fix": ((1, 1),),
}

STARTING_CREDITS = 5000
BUILD_RADIUS = 16 * 1024
"""From a construction yard."""
BUILD_REACH = 2
"""Cells from another building."""
GIVE_NO_REACH = ("silo", "kenn", "ftur", "tsla")
NEED_POWER = ("dome", "tsla")
OFFLINE_SIGHT = {"dome": 5120}
LOW_POWER_SLOWDOWN = 3
TIME_BY_PRODUCERS = (100, 86, 75, 67, 60, 55, 50)
TIME_BY_FACTORIES = (100, 75, 60, 50)
"""Percent of the build time with one, two and more producers."""
QUEUE_LIMIT = 999

# Percent of the speed on rough ground and on ore.
GROUND_SPEEDS = {"feet": (89, 89), "wheels": (50, 88), "heavy": (50, 88), "tracks": (88, 88)}
INFANTRY_PER_CELL = 5
INFANTRY_RADIUS = 128
VEHICLE_RADIUS = 426
PRONE_TICKS = 50
"""Infantry that is hit lies down, at half the speed and half the damage."""
DODGE_PERCENT = 75
"""Of infantry about to be run over."""
DOG_REACH = 1536
DOG_RUN_PERCENT = 150
DOG_MEAL_TICKS = 25
APC_SEATS = 5
SELF_REPAIR = {"harv": (100, 25, 500), "4tnk": (100, 3, 150)}
"""Below half health: this much, every so many ticks, after so many ticks without a hit."""

BALE_VALUE = {"ore": 25, "gems": 50}
MOST_BALES = {"ore": 12, "gems": 3}
GROWTH_TICKS = 75
"""Each mine offers its field a bale this often."""
TRUCK_BALES = 20
FULL_TRUCK_SPEED = 85
LOAD_TICKS = 5
UNLOAD_TICKS = 1
DOCK_TICKS = 16

DEPLOY_TICKS = 10
CAPTURE_TICKS = 200
SELL_TICKS = 25
SELL_PERCENT = 50
SELL_VALUES = {"proc": 300}
REPAIR_PERCENT = 20
"""Of the price, to repair from no health to full health."""
BUILDING_REPAIR = (700, 25)
DEPOT_REPAIR = (1000, 8)
"""Health, every so many ticks."""

"""The system prompt: its figures, its map, and what it leaves out."""

import re
from functools import cache
from itertools import product

import pytest

from decision_ra import Game
from decision_ra.commander.guide import make_guide
from decision_ra.commander.prompt import system_prompt
from decision_ra.commander.terrain import Terrain, terrain_of
from decision_ra.engines import load_backend
from decision_ra.game.map import GameMap, NeutralBuilding
from decision_ra.game.rules import Rules, SupportPowerType
from decision_ra.records.kinds import TRAITS
from studies import staging
from tests.commander.stage import rules_and_map
from tests.fixtures import RULES

MAX_LENGTH = 15_000


@cache
def openra_rules():
    return Rules.model_validate_json(RULES.read_bytes())


def plain(*patches, **fields):
    """Open ground of 60 by 40 cells. Each patch is a mark with a range of x and a range of y."""
    marks = {(x, y): mark for mark, across, down in patches for x in across for y in down}
    rows = tuple("".join(marks.get((x, y), ".") for x in range(60)) for y in range(40))
    starts = {"a": (5, 5), "b": (54, 5)}
    game_map = GameMap(
        name="Plain", terrain=rows, bounds=(0, 0, 60, 40), starts=starts, **{"ore": ()} | fields
    )
    return Terrain(game_map, "a")


DRY = plain()


def guide_for(faction="russia", enemy="russia", terrain=DRY):
    return make_guide(openra_rules(), faction, terrain, 30_000, enemy)


def lines_of(guide):
    return {line.split()[0]: line for line in system_prompt(guide).splitlines() if line}


def mark_at(prompt, cell):
    """Reads the grid as its legend says."""
    step = int(re.search(r"A mark is (\d+)x", prompt)[1])
    labels, *rows = (line.split() for line in re.findall(r"^(?:y\\x|\d+) .*", prompt, re.MULTILINE))
    row = next(row for row in rows if 0 <= cell[1] - int(row[0]) < step)
    x, group = max((int(x), group) for x, group in zip(labels[1:], row[1:], strict=True) if int(x) <= cell[0])
    return group[(cell[0] - x) // step]


def test_damage_counts_warheads_charging_ammunition_and_lying_down():
    items = (guide := guide_for("england", "ukraine")).products | guide.foreign
    assert items["pbox"].damage == {"infantry": 3570, "light": 2140, "heavy": 860, "building": 2140}
    assert items["tsla"].damage["heavy"] == round(3 * 10_000 * 25 / (120 + 2 * 3 + 22), -1)
    assert items["e1"].damage["infantry"] == round(5000 * 25 / (6 * 20), -1)
    assert items["yak"].damage_per_attack["building"] == 18 * 2000
    assert items["yak"].damage["building"] < 18 * 2000 / 8
    assert items["arty"].damage["heavy"] < 0.9 * 5750 * 25 / 85
    lines = lines_of(guide)
    assert "load 45k/43k/18k/36k|rearms in 8s" in lines["yak"]
    assert "|once " in lines["dtrk"]


def test_a_line_gives_the_shot_its_reload_and_its_splash():
    lines = lines_of(guide := guide_for("england", "russia"))
    assert "|520/3280/1880/3520|34k/9.6s splash 21|artillery; counter " in lines["v2rl"]
    assert "|9200/3s|" in lines["3tnk"]
    splashing = {item for item, line in lines.items() if re.search(r"s splash \d", line)}
    assert splashing == {"v2rl", "arty", "e2", "e4", "ftur", "4tnk"}
    assert all("area damage" in guide.enemy_item(item).role for item in splashing)


def test_the_figures_count_each_sides_handicap():
    even = guide_for("england")
    guide = make_guide(openra_rules(), "england", DRY, 30_000, "russia", (20, 50))
    own, plain = guide.products["2tnk"], even.products["2tnk"]
    assert (own.health, own.build_seconds, own.cost) == (36_800, 25, plain.cost)
    assert own.damage["heavy"] == 0.8 * plain.damage["heavy"]
    assert (guide.foreign["3tnk"].health, guide.foreign["3tnk"].damage["light"]) == (30_000, 1000)
    assert (guide.products["e1"].health, guide.enemy_item("e1").health) == (4000, 2500)
    assert guide.enemy_item("3tnk") == guide.foreign["3tnk"]
    assert even.enemy_item("e1") == even.products["e1"]
    assert guide.enemy_item("tree") is None
    assert set(guide.foreign["3tnk"].countered_by) > set(even.foreign["3tnk"].countered_by)
    prompt = system_prompt(guide)
    assert "yours 20%, the enemy's 50%" in prompt
    assert "copies of your types have 0.625x your hp and damage" in prompt
    assert "andicap" not in system_prompt(even)


@pytest.mark.parametrize("kind", [kind for kind, traits in TRAITS.items() if not traits.in_engine])
def test_a_player_is_told_of_the_memory_and_the_way_of_replying_that_it_has(kind):
    prompt = system_prompt(guide_for(), TRAITS[kind])
    assert ("You remember nothing" in prompt) == (kind in ("openrouter", "local", "script"))
    assert ("your own memory" in prompt) == (kind in ("agent", "python", "remote", "human"))
    assert ("call `act`" in prompt) == ("chat is your memory" in prompt) == (kind == "mcp")
    assert ("JSON" in prompt) == (kind != "mcp")


def test_pilots_and_overshooting_are_told_only_where_there_are_aircraft():
    assert re.search("overshoot.*pilot", system_prompt(guide_for()))
    with Game(engine="lite", seed=1) as game:
        prompt = game.intros["a"].system_prompt
    assert not re.search("overshoot|pilot", prompt)
    assert "$300 of ore, $150 of gems" in prompt


def test_counters_use_the_range_of_the_weapon_that_fires():
    items = (guide := guide_for(enemy="england")).products | guide.foreign
    assert "v2rl" in items["ftur"].countered_by
    assert "4tnk" not in items["ftur"].countered_by
    assert "e1" not in items["pbox"].countered_by


def test_other_factions_items_leave_the_text_but_not_the_guide():
    mirror, unknown = guide_for(), guide_for(enemy=None)
    assert mirror.foreign.keys() == unknown.foreign.keys() >= {"2tnk", "dtrk", "oilb"}
    assert not lines_of(mirror).keys() & {"2tnk", "dtrk", "oilb", "chronoshift"}
    assert lines_of(unknown).keys() >= {"2tnk", "dtrk", "ctnk"}
    german = lines_of(guide_for(enemy="germany"))
    assert german.keys() >= {"2tnk", "ctnk", "fact"}
    assert not german.keys() & {"stnk", "mgg", "dtrk", "chronoshift"}
    assert "(enemy pdox, 120s)" in german["advanced_chronoshift"]
    assert "(iron, 120s)" in german["invulnerability"]


def test_a_support_power_without_a_description_is_still_listed():
    rules = openra_rules()
    power = SupportPowerType(id="ion_cannon", building="mslo", charge_ticks=250)
    factions = {"russia": rules.factions["russia"].model_copy(update={"support_powers": (power,)})}
    guide = make_guide(rules.model_copy(update={"factions": factions}), "russia", DRY, 30_000)
    assert "(mslo, 10s): its effect is not known" in lines_of(guide)["ion_cannon"]


def test_the_sonar_pulse_and_what_can_be_switched_off_depend_on_the_match():
    lake = plain(("~", range(20, 23), range(30, 33)))
    assert "(spy in a spen, 30s)" in lines_of(guide_for("england", terrain=lake))["sonar_pulse"]
    assert "(enemy spy in a spen" in lines_of(guide_for(enemy="england", terrain=lake))["sonar_pulse"]
    for guide in (guide_for("england"), guide_for(terrain=lake), guide_for("england", "france", lake)):
        assert "sonar_pulse" not in lines_of(guide)
    assert "Only dome/iron/mslo/sam/tsla" in lines_of(guide_for())["power_down:"]
    assert "Only dome/gap/pdox/mslo/agun" in lines_of(guide_for("england"))["power_down:"]


def test_a_game_tells_each_side_the_others_faction():
    with Game(engine="lite", seed=1) as game:
        assert game.intros["b"].system_prompt.startswith("You command Russia against Russia")


@pytest.mark.parametrize(
    ("patches", "has_ships"),
    [
        ([], False),
        ([("~", range(60), range(30, 32))], False),
        ([("#", range(60), range(20, 35)), ("~", range(60), range(35, 40))], False),
        ([("~", range(20, 23), range(30, 33))], True),
    ],
)
def test_ships_are_listed_only_where_a_shipyard_can_be_built(patches, has_ships):
    guide = guide_for(terrain=plain(*patches))
    assert guide.products.keys() >= {"spen", "ss"}
    assert ("spen" in lines_of(guide), "ss" in lines_of(guide)) == (has_ships, has_ships)
    assert ("there are no ships" in system_prompt(guide)) != has_ships


def test_neutral_buildings_are_those_of_the_map():
    places = [("oilb", (40, 20)), ("oilb", (10, 20)), ("silo", (30, 30))]
    neutrals = [NeutralBuilding(type=item, cell=cell) for item, cell in places]
    prompt = system_prompt(guide_for(terrain=plain(neutrals=neutrals)))
    assert "- oilb (oilb) at (10,20) (40,20): pays 100 credits every 15s" in prompt
    assert "- silo (silo) at (30,30)" in prompt
    assert "hosp" not in prompt


def test_the_grid_shows_a_thin_cliff_but_not_a_tree_and_another_way_takes_the_other_gap():
    cliff = [("#", [30], range(8, 32)), ("#", [13], [13]), ("~", range(44, 52), range(32, 40))]
    ore = [(x, y) for x in (*range(8, 12), *range(40, 44)) for y in range(20, 24)]
    guide = guide_for(terrain=plain(*cliff, ore=ore, mines=[(12, 21)]))
    prompt = system_prompt(guide)
    cells = [(5, 5), (54, 5), (30, 9), (30, 31), (30, 5), (13, 13), (47, 36), (9, 22)]
    assert "".join(mark_at(prompt, cell) for cell in cells) == "YE##..~$"
    assert [field.mines for field in guide.map.ore_fields] == [1, 0]
    assert re.search(r"\) 16, \d+/\d+, 1; .*\) 16, \d+/\d+, 0", prompt)
    (route,) = guide.map.other_routes
    assert min(y for _, y in route.points[1:3]) > 24
    assert route.length > guide.map.route_length


@pytest.mark.parametrize("name", ["fords", "crater", "passes"])
def test_on_lites_maps_every_mine_has_its_field_and_every_way_is_on_land(name):
    rules, game_map = rules_and_map(name)
    guide = make_guide(rules, "russia", terrain_of(game_map, "b"), 30_000, "russia")
    world, prompt = guide.map, system_prompt(guide)
    assert sum(field.mines for field in world.ore_fields) == len(game_map.mines) > 0
    assert all(game_map.is_passable(cell) for route in world.other_routes for cell in route.points)
    assert (mark_at(prompt, world.start), mark_at(prompt, world.enemy_start)) == ("Y", "E")
    assert not re.search("Aircraft|Support powers|ships|Neutral", prompt)


def longest_prompt(rules, terrain, pairs):
    """Handicaps make the figures longer."""
    guides = [make_guide(rules, own, terrain, 300_000, enemy, (15, 5)) for own, enemy in pairs]
    return max(
        len(system_prompt(guide, TRAITS[kind])) for guide in guides for kind in ("local", "agent", "mcp")
    )


@pytest.mark.openra
def test_the_prompt_keeps_its_limit_on_every_map_with_every_pair_of_factions(tmp_path):
    backend, places = load_backend("openra"), []
    for info in backend.maps():
        with staging.Game(backend, tmp_path, map_name=info.name) as game:
            places += [(game.rules, Terrain(game.map, slot)) for slot in "ab"]
    rules, terrain = max(places, key=lambda place: longest_prompt(*place, [("france", "ukraine")]))
    assert longest_prompt(rules, terrain, product(rules.factions, repeat=2)) < MAX_LENGTH


def test_the_prompt_leaves_room_for_what_the_recorded_rules_lack():
    """That is the items' names, of 800 characters more than their ids, and a map of 1,400 more than this."""
    lake = plain(("~", range(20, 23), range(30, 33)))
    assert longest_prompt(openra_rules(), lake, [("france", "ukraine")]) < MAX_LENGTH - 800 - 1400

"""Handicaps follow the player, and factions the side."""

from itertools import product

import pytest

from decision_ra import Refused
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.ratings.rate import rate
from decision_ra.tournament.schedule import map_and_factions
from tests.support.games import command, play
from tests.tournament.helpers import OUT, planned, read_json, saved

MACRO, RUSH = "script:macro", "script:rush"


def entered(batch):
    return [(player.spec, player.handicap) for player in batch.record.entrants().values()]


@pytest.mark.slow
def test_a_player_meets_itself_at_a_handicap_on_both_sides_and_is_rated():
    arguments = ("tournament", "--out", OUT, "--max-ticks", 600, "--jobs", 1)
    assert command(*arguments, "--player", MACRO, "--player", MACRO, "--handicap", "0,20").returncode == 0
    entries = {entry.path.name: entry for entry in scan(find_games([OUT]))}
    assert {name: entry.handicaps for name, entry in entries.items()} == {
        "r01_script-macro_vs_script-macro-h20": {"a": 0, "b": 20},
        "r01_script-macro-h20_vs_script-macro": {"a": 20, "b": 0},
    }
    ratings = read_json(OUT / "ratings.json")
    rated = {player["name"]: player for player in ratings["players"]}
    assert {name: each["handicap"] for name, each in rated.items()} == {
        MACRO: 0,
        f"{MACRO} (20% handicap)": 20,
    }
    assert (ratings["games"], ratings["swapped_pairs"], ratings["baseline"]["games"]) == (2, 1, 2)
    for entry in entries.values():
        assert set(entry.ids_without_handicap.values()) == {rated[MACRO]["id"]}
        assert set(entry.player_ids.values()) == {each["id"] for each in rated.values()}
    assert "2 of 2 games finished" in command(*arguments).stdout
    assert command("publish", OUT, "--out", "site").returncode == 0
    site = OUT.with_name("site")
    assert len(list(site.glob("players/*.html"))) == 2
    assert "(20% handicap)" in (site / "index.html").read_text()
    assert "<dt>Handicaps</dt>" in (site / "method.html").read_text()


def test_equal_handicaps_are_self_play_and_a_pinned_spec_has_none():
    play(MACRO, MACRO, handicap="20,20", out="games/same")
    play(MACRO, RUSH, handicap="20,0", out="games/other")
    assert rate([OUT.with_name("games")], OUT).left_out == {"self_play": 1}
    run = command("rate", "games", "--out", OUT, "--pin", f"{MACRO}=1000")
    assert run.returncode == 2 and "not among the rated players" in run.stderr


def test_continuing_keeps_each_players_handicap():
    first = saved(MACRO, RUSH, handicap="0,20")
    for again in (planned(), planned(handicap="0,20"), planned(RUSH, MACRO), planned(RUSH)):
        assert sorted(entered(again)) == [(MACRO, 0), (RUSH, 20)]
        assert [game.options for game in again.games] == [game.options for game in first.games]
    with pytest.raises(Refused, match="entered with --handicap 0,20"):
        planned(handicap="20,0")
    assert entered(saved(RUSH, handicap="0")) == [(MACRO, 0), (RUSH, 20), (RUSH, 0)]
    with pytest.raises(Refused, match="at the handicaps 0 and 20"):
        planned(RUSH, MACRO)


def test_the_anchor_takes_the_last_figure_and_keeps_it():
    saved(MACRO, RUSH, anchor=MACRO, handicap="0,5,30")
    batch = planned("cpu:easy", handicap="10")
    assert entered(batch) == [(MACRO, 0), (RUSH, 5), (MACRO, 30), ("cpu:easy", 10)]
    assert {game.options["handicap"] for game in batch.games} == {
        pair for figure in (0, 5, 10) for pair in ((figure, 30), (30, figure))
    }


def test_a_changed_program_replaces_only_its_entry_at_that_handicap(tmp_path):
    bot, spec = tmp_path / "bot.py", "agent:python3 bot.py"
    bot.write_text("pass")
    before = saved(spec, spec, MACRO, handicap="0,20,0").record.entered
    bot.write_text("pass  # Better.")
    after = planned(spec, handicap="20").record.entered
    assert len(after) == 3 and set(before) - set(after) == {before[1]}


@pytest.mark.parametrize(
    ("players", "handicap", "message"),
    [((MACRO, RUSH, "cpu:easy"), "0,20", "named: 3, not 2"), ((MACRO, MACRO), "20,20", "are one player")],
)
def test_refusals(players, handicap, message):
    with pytest.raises(Refused, match=message):
        planned(*players, handicap=handicap)


@pytest.mark.parametrize(("maps", "factions"), [*product(range(1, 7), repeat=2)])
def test_every_map_meets_every_pair_of_factions(maps, factions):
    lists, cycle = ("abcdef"[:maps], "uvwxyz"[:factions]), maps * factions
    rounds = [map_and_factions(*lists, number) for number in range(1, 2 * cycle + 1)]
    assert sorted(rounds[:cycle]) == sorted(rounds[cycle:]) == list(product(*lists))
    assert "".join(name for name, _ in rounds) == lists[0] * 2 * factions


def test_several_factions_rotate_and_cannot_change():
    pairs = ("russia,russia", "random,russia")
    batch = saved(MACRO, RUSH, faction_pairs=pairs, rounds=2)
    assert [game.options["factions"] for game in batch.games] == [pairs[0], pairs[0], pairs[1], pairs[1]]
    assert planned().plan.factions == planned(faction_pairs=pairs[::-1]).plan.factions == pairs
    with pytest.raises(Refused, match="began with --factions"):
        planned(faction_pairs=pairs[:1])

import asyncio
import itertools
import sys
from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_ra.batch.run import run_batch
from decision_ra.errors import Refused
from decision_ra.events import ignore
from decision_ra.match.options import MatchOptions
from decision_ra.records.names import distinct_names, folder_label
from decision_ra.tournament.plan import TOURNAMENT
from tests.support.written import player
from tests.tournament.helpers import OUT, options, planned, saved

FIELD = ["cpu:beginner", "cpu:easy", "cpu:medium", "cpu:normal", "script:idle", "script:rush", "script:macro"]
AWKWARD_NAMES = ["a/b", "A_B", "..", "CON", "模型", "", "a_vs_b", "a", "A", "Á", "x" * 99, "x" * 98, "\n\x1b"]


def pairings(tournament):
    return {
        game.game_id: (*game.player_ids.values(), game.options["seed"], game.options["map"])
        for game in tournament.games
    }


@pytest.mark.parametrize("count", [2, 4, 7])
def test_every_pair_plays_every_seed_from_both_sides_in_a_balanced_order(count):
    tournament = planned(*FIELD[:count], rounds=3, maps=("passes", "FORDS"), seed=40)
    played = pairings(tournament).values()
    rounds = [(40, "passes"), (41, "fords"), (42, "passes")]
    assert sorted(played) == sorted(
        (*two, *r) for two in itertools.permutations(tournament.record.players, 2) for r in rounds
    )
    so_far = Counter(dict.fromkeys(tournament.record.players, 0))
    for there, _ in tournament.pairs:
        so_far.update(there.player_ids.values())
        assert max(so_far.values()) - min(so_far.values()) <= 1 + count % 2


@pytest.mark.parametrize("players", [FIELD[:3], FIELD[:4]])
def test_with_an_anchor_everyone_plays_it_alone(players):
    tournament = planned(*players, anchor="cpu:normal", rounds=2)
    assert len(pairings(tournament)) == 12
    assert all("cpu-normal" in game_id for game_id in pairings(tournament))


def test_more_players_and_rounds_in_another_order_under_other_names_only_add_games():
    assert list(pairings(planned(*FIELD)).items()) == list(pairings(planned(*reversed(FIELD))).items())
    earlier = saved("cpu:easy|Bot", "script:rush|bot!", "script:idle", rounds=2)
    later = planned("script:idle|Lazy", "cpu:medium|bot", "script:rush", "cpu:easy", rounds=3)
    assert pairings(earlier).items() <= pairings(later).items()
    assert (len(pairings(earlier)), len(pairings(later))) == (12, 36)


@settings(max_examples=40)
@given(st.lists(st.sampled_from(AWKWARD_NAMES), max_size=8))
def test_any_names_give_plain_game_ids_that_differ_on_a_case_blind_disk(names):
    players = {str(number): player(f"m{number}", name) for number, name in enumerate(names)}
    labels = []
    for each in players.values():
        labels.append(folder_label(each, labels))
    ids = [f"r01_{west}_vs_{east}" for west, east in itertools.permutations(labels, 2)]
    assert len({game_id.casefold() for game_id in ids}) == len(ids)
    for game_id in ids:
        MatchOptions(game_id=game_id)
    assert len({name.casefold() for name in distinct_names(players).values()}) == len(names)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seed": 2}, "--seed 1, not 2"),
        ({"max_ticks": 900}, "--max-ticks 600, not 900"),
        ({"engine": "openra"}, "--engine lite, not openra"),
        ({"maps": ("crater",)}, "--map fords, not crater"),
    ],
)
def test_settings_that_differ_from_the_folders_are_refused_by_name(change, words):
    saved(*FIELD, maps=("fords",))
    with pytest.raises(Refused, match=words):
        planned(**change)


def test_what_is_not_given_stays_as_in_the_folder(monkeypatch):
    earlier = saved(*FIELD, anchor="cpu:easy", rounds=2, seed=0, max_cost=5, max_calls=3, video=True)
    assert planned(max_ticks=None).stored() == earlier.stored()
    monkeypatch.setattr("decision_ra.executor.protocol.INTERFACE_VERSION", 1)
    with pytest.raises(Refused, match=r"interface version .* has 1"):
        planned()


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        (partial(options, "cpu:easy"), "two or more players"),
        (partial(options, "cpu:easy|A", "CPU:easy|B"), "A and B are one player"),
        (partial(options, "cpu:easy", "remote"), "remote player cannot"),
        (partial(options, "cpu:easy", "{{player}}"), "--player holds the unfilled"),
        (partial(options, *FIELD, rounds=0), "--rounds cannot be"),
        (partial(options, *FIELD, rounds=40_000), "takes up to 100000"),
        (partial(options, *FIELD, jobs=-1), "--jobs cannot be"),
        (partial(options, *FIELD, max_cost=float("nan")), "--max-cost cannot be"),
        (partial(options, *FIELD, maps=("ford",)), "Did you mean fords"),
        (partial(options, *FIELD, out=None), "Add --out"),
        (partial(options, "cpu:easy", "sonnet5"), "Add --engine lite"),
        (partial(options, "cpu:easy", "sonnet5", engine="lite"), "OPENROUTER_API_KEY is not set"),
        (partial(options, *FIELD, cluster="tcp://127.0.0.1:1"), r"pip install 'dask\[distributed\]'"),
    ],
)
def test_bad_requests_are_refused_before_anything_is_written(asked, words, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "decision_ra.executor.cluster", raising=False)
    with pytest.raises(Refused, match=words):
        asyncio.run(run_batch(TOURNAMENT, asked(), ignore))
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("anchor", "given", "specs", "new_anchor"),
    [
        (None, {}, FIELD[:4], None),
        (FIELD[0], {}, FIELD[:4], FIELD[0]),
        (None, {"anchor": FIELD[3]}, FIELD[:4], FIELD[3]),
        (None, {"anchor": FIELD[1]}, [FIELD[1], FIELD[3]], FIELD[1]),
    ],
)
def test_a_lone_player_joins_those_in_the_folder(anchor, given, specs, new_anchor):
    saved(*FIELD[:3], anchor=anchor)
    later = saved(FIELD[3], **given)
    assert {each.spec for each in later.record.entrants().values()} == set(specs)
    assert (later.plan.anchor and later.record.players[later.plan.anchor].spec) == new_anchor
    assert planned(FIELD[3], **given).stored() == later.stored()


@pytest.mark.parametrize("switch", ["adjudicate", "until_separated"])
def test_a_switch_is_off_at_first_and_stays_as_it_was_last_set(switch):
    values = (None, True, None, False, None)
    found = [getattr(saved(*FIELD[:2], rounds=1, **{switch: value}).plan, switch) for value in values]
    assert found == [False, True, True, False, False]


def test_a_tournament_like_another_has_its_settings_unless_told_otherwise():
    first = saved(*FIELD[:3], rounds=2, maps=("passes",), seed=40, max_cost=3)
    same = planned(out=OUT / "same", like=OUT, max_ticks=None)
    assert (pairings(same), same.record.limits) == (pairings(first), first.record.limits)
    other = planned(out=OUT / "other", like=OUT, seed=7, maps=("fords",), rounds=1, max_ticks=800)
    assert {game[2:] for game in pairings(other).values()} == {(7, "fords")}
    assert (len(other.games), other.record.limits.max_ticks) == (6, 800)
    with pytest.raises(Refused, match="holds no tournament"):
        planned(out=OUT / "none", like=OUT / "games")

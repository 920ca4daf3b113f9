"""Episodes and their rewards, without OpenEnv."""

from collections import Counter

import pytest

from decision_ra import Game, Refused
from decision_ra.env.episode import Episode, read_options
from decision_ra.ratings.curriculum import HELD_OUT_SEEDS, TRAINING_SEEDS, draw_pairing
from tests.support.chat_server import ChatServer
from tests.support.games import command, local, play

PASS = {"commands": []}


def episode(**options):
    return Episode(read_options(**options))


def test_seeds_vary_the_map_the_side_and_the_opponent_and_a_rating_moves_only_that():
    drawn = [draw_pairing("lite", seed, 2000) for seed in range(120)]
    starts = Counter((each.map, each.slot, each.rung.opponent) for each in drawn)
    assert len(starts) == 3 * 2 * 3 and max(starts.values()) < 20
    assert all(abs(each.rung.rating - 2000) <= 200 for each in drawn)
    low = [draw_pairing("lite", seed, 500) for seed in range(120)]
    assert [each[:4] for each in low] == [each[:4] for each in drawn]
    assert all(abs(each.rung.rating - 500) <= 200 for each in low)


def test_only_the_evaluation_split_has_the_held_out_seeds():
    assert episode().pairing.seed in TRAINING_SEEDS
    assert episode(split="eval").pairing.seed in HELD_OUT_SEEDS
    assert episode(split="eval", seed=3).pairing.seed == HELD_OUT_SEEDS[3]
    assert episode(split="train", seed=HELD_OUT_SEEDS[3]).pairing.seed == 3
    assert episode(seed=HELD_OUT_SEEDS[-1]).game.turn == 1


def test_a_whole_games_reward_is_its_result_and_comes_at_the_end():
    for policy, reward in (("script:rush", 1), ("script:idle", 0)):
        played = episode(seed=1, opponent="script:rush", handicap=60 * reward)
        while played.game.verdict is None:
            assert played.reward is None
            played.step(played.game.suggest(played.slot, policy))
        assert played.reward == reward
    with pytest.raises(Refused, match="has ended"):
        played.step(PASS)


def test_a_short_episode_starts_without_notes_and_scripts_play_it_out_whatever_the_notes_say():
    ends = set()
    for notes in ("", "attacking=1 defeats=3 searched=99"):
        played = episode(seed=2, turns=2, opponent="script:rush", handicap=50)
        first = played.game.turn
        assert first > 1 and played.game.turns[played.slot].view.notes == ""
        played.step("Garbage.")
        assert played.reward is None and "could not be read" in played.error
        played.step(PASS | {"notes": notes})
        assert played.error is None and played.game.turn > first + 5
        ends.add((played.reward, played.game.state_hash))
    assert len(ends) == 1 and played.reward == played.game.verdict.points(played.slot) == 1


def test_a_surrender_earns_nothing_and_playouts_are_averaged(monkeypatch):
    played = episode(seed=2, turns=2, opponent="script:rush", handicap=50)
    played.step({"commands": [{"type": "surrender"}]})
    assert played.reward == 0
    seeds = []
    monkeypatch.setattr(
        Episode, "_play_out", lambda _, game: seeds.append(game.config.reseeds) or len(seeds) % 2
    )
    played = episode(seed=2, turns=1, opponent="script:rush", handicap=50, playouts=4)
    played.step(PASS)
    assert played.reward == 0.5 and len(set(map(str, seeds))) == 4


def test_the_prompt_is_the_one_that_the_trained_model_will_get():
    played = episode(seed=1, opponent="script:idle")
    with ChatServer() as server:
        sides = {"a": "script:idle", "b": "script:idle", played.slot: local(server)}
        play(**sides, map=played.pairing.map, max_ticks=30_000, last_turn=1)
    assert server.requests[0].body["messages"][0]["content"] == played.system_prompt
    with Game(map=played.pairing.map) as game:
        assert game.turns[played.slot].briefing == played.game.turns[played.slot].briefing


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"turn": 3}, "turn: .* options are seed, split, turns"),
        ({"turns": 0}, "turns: .*greater"),
        ({"seed": HELD_OUT_SEEDS.stop}, "seed: .*less"),
        ({"handicap": 20}, "Also give opponent"),
        ({"opponent": "agent:touch hacked"}, "opponent: .*script.cpu"),
        ({"opponent": "script:nobody"}, "script:expert|macro"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(Refused, match=message):
        episode(**options)


def test_without_its_package_the_command_says_how_to_get_it():
    done = command("env")
    assert done.returncode == 2 and "pip install '.[env]'" in done.stderr

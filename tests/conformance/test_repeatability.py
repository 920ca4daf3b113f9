"""The same calls give the same game, and a replay gives it again."""

import pytest

from studies.staging import Game


def cpu_game(backend, folder, seed, stride):
    with Game(backend, folder, seed, b="normal") as game:
        while game.tick < 2401:
            game.run(stride)
            game.engine.observe("a")
            assert game.standing.woken == ()
        assert game.b.stats.buildings >= 3
        return game.standing


def test_a_seed_gives_one_game_however_it_is_stepped_and_watched(backend, tmp_path):
    first = cpu_game(backend, tmp_path, seed=5, stride=2400)
    assert cpu_game(backend, tmp_path, seed=5, stride=100) == first
    assert cpu_game(backend, tmp_path, seed=6, stride=2400).stats != first.stats


def test_which_side_submits_first_makes_no_difference(backend, tmp_path):
    hashes = set()
    for slots in ("ab", "ba"):
        with Game(backend, tmp_path) as game:
            for slot in slots:
                player = getattr(game, slot)
                player.order("deploy", player.own("mcv"))
            game.run(100)
            hashes.add(game.standing.state_hash)
    assert len(hashes) == 1


@pytest.mark.parametrize("winner", ["a", "b", None])
def test_a_replay_reaches_the_same_hash(backend, tmp_path, winner):
    with Game(backend, tmp_path, b="normal") as game:
        game.a.deploy()
        game.a.build("powr", "barr")
        game.a.order("attack_move", game.a.train("e1", 3), cell=game.b.start)
        game.run(1500)
        game.a.order("produce", item="e1")  # Dropped, as it comes after the last advance.
        game.engine.finish(winner, game.replay)
    playback = backend.play_back(game.replay, game.tick)
    assert playback.in_sync
    assert (playback.end_tick, playback.state_hash, playback.winner) == (
        game.tick,
        game.standing.state_hash,
        winner,
    )

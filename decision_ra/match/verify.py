"""Playing a replay again, to confirm a result."""

from decision_ra.engines import load_backend
from decision_ra.engines.playback import Playback
from decision_ra.errors import ArenaError, Refused
from decision_ra.match.plan import check_same_rules
from decision_ra.records.folder import GameFolder


def replay_differences(folder: GameFolder) -> list[str]:
    """How the replay contradicts result.json; empty when it confirms it. It writes nothing.

    Raises Refused when this install cannot tell, because it has other rules.
    """
    config, result = folder.read_config(), folder.require_result()
    backend = load_backend(config.engine.name)
    check_same_rules(config, backend)
    replay = folder.replay(config.engine.name)
    if not replay.is_file():
        return [f"{replay.name} is missing"]
    try:
        played = backend.play_back(replay, result.end_tick)
    except ArenaError as error:
        return [error.message.rstrip(".")]
    return playback_differences(folder, played)


def film_can_check(folder: GameFolder) -> bool:
    """Whether filming here plays the replay under the rules that the game had."""
    config = folder.read_config()
    try:
        backend = load_backend(config.engine.name)
        check_same_rules(config, backend)
    except Refused:
        return False
    return backend.films_by_playing


def playback_differences(folder: GameFolder, played: Playback) -> list[str]:
    config, result = folder.read_config(), folder.require_result()
    winner = played.winner and config.players[played.winner].name
    compared = {
        "end tick": (played.end_tick, result.end_tick),
        "winner's slot": (played.winner, result.winner_slot),
        "winner": (winner, result.winner),
        "state hash": (played.state_hash, result.state_hash),
    }
    differences = [
        f"the {what} is {replayed} in the replay and {recorded} in result.json"
        for what, (replayed, recorded) in compared.items()
        if replayed != recorded
    ]
    if played.setup not in (None, config.setup()):
        differences.append("the replay has another map, seed or player than runtime_config.json")
    return differences if played.in_sync else ["the replay goes out of sync", *differences]

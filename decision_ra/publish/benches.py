"""A bench's results as a site keeps them."""

from collections.abc import Mapping, Sequence

from decision_ra.bench.config import BenchConfig
from decision_ra.bench.scores import BenchResults
from decision_ra.game.base import Frozen
from decision_ra.publish.private import public_model, public_player, public_text
from decision_ra.records.config import PlayerConfig
from decision_ra.results.names import Answerer, describe_settings, distinct_names, player_id


class PublishedBench(Frozen):
    results: BenchResults
    """Its players' ids are those of their entries in the bench."""
    player_ids: dict[str, str]
    """The id that each of those has in its games."""
    games: dict[str, dict[str, str]]
    """The key of each game, by the entry and the position's name."""

    def game_keys(self) -> set[str]:
        return {key for games in self.games.values() for key in games.values()}


def public_bench(results: BenchResults, config: BenchConfig, keys: Mapping[str, str]) -> PublishedBench:
    """`keys` are those of its published games, by the names of their folders."""
    players = {key: public_player(player) for key, player in config.players.items()}
    distinct = distinct_names(players)
    names = {player.name: distinct[key] for key, player in config.players.items()}
    scored = [
        each.model_copy(update={"name": distinct[each.id], **_described(each, players[each.id])})
        for each in results.players
    ]
    update = {
        "players": scored,
        "pairs": [pair.model_copy(update={"a": names[pair.a], "b": names[pair.b]}) for pair in results.pairs],
        "unfinished": [each.model_copy(update={"name": names[each.name]}) for each in results.unfinished],
    }
    games = {
        each.id: {
            position.name: key
            for position in results.positions
            if (key := keys.get(f"{config.labels[each.id]}_{position.name}"))
        }
        for each in scored
    }
    ids = {each.id: player_id(players[each.id]) for each in scored}
    return PublishedBench(results=results.model_copy(update=update), player_ids=ids, games=games)


def _described(answerer: Answerer, public: PlayerConfig) -> dict[str, object]:
    return {
        "spec": public.spec,
        "settings": describe_settings(public),
        "model": public.model,
        "answered_as": [public_model(name, public.model) for name in answerer.answered_as],
        "providers": [public_text(name) for name in answerer.providers],
    }


def with_bench(earlier: Sequence[PublishedBench], bench: PublishedBench) -> list[PublishedBench]:
    """A bench that has gained players or rounds takes the place of its earlier self."""
    for number, other in enumerate(earlier):
        if other.game_keys() <= bench.game_keys():
            return [*earlier[:number], bench, *earlier[number + 1 :]]
        if bench.game_keys() < other.game_keys():
            return list(earlier)
    return [*earlier, bench]

"""A bench's results as a site keeps them."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator

from decision_ra.game.base import Frozen
from decision_ra.records.batch import BatchRecord
from decision_ra.records.bench import BenchResults
from decision_ra.records.config import PlayerConfig, player_id
from decision_ra.records.names import Answerer, describe_settings, distinct_names
from decision_ra.records.privacy import public_model, public_player, public_text
from decision_ra.records.public import changed

TAG_LENGTH = 10
"""Of the hash that ends the name of a game's folder."""


class PublishedBench(Frozen):
    results: BenchResults
    """Its players' ids are those of their entries in the bench."""
    player_ids: dict[str, str]
    """The id that each of those has in its games."""
    games: dict[str, dict[str, Annotated[str, AfterValidator(lambda key: key[:TAG_LENGTH])]]]
    """The tag of each game's folder, by the entry and the position's name."""

    def game_tags(self) -> set[str]:
        return {key for games in self.games.values() for key in games.values()}

    def results_under(self, names: Mapping[str, str]) -> BenchResults:
        """With the site's `names`, by player id, unless two of its entries would then share one."""
        own = {each.name: names.get(self.player_ids[each.id], each.name) for each in self.results.players}
        if len(set(own.values())) < len(own):
            return self.results
        players = [changed(each, name=own[each.name]) for each in self.results.players]
        pairs = [changed(pair, a=own[pair.a], b=own[pair.b]) for pair in self.results.pairs]
        return changed(self.results, players=players, pairs=pairs)


def public_bench(results: BenchResults, config: BatchRecord, tags: Mapping[str, str]) -> PublishedBench:
    """`tags` are those of its published games, by their ids."""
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
            if (key := tags.get(f"{config.labels[each.id]}_{position.name}"))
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
        if other.game_tags() <= bench.game_tags():
            return [*earlier[:number], bench, *earlier[number + 1 :]]
        if bench.game_tags() < other.game_tags():
            return list(earlier)
    return [*earlier, bench]

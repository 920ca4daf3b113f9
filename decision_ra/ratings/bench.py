"""The ratings of the players that met the ladder, with each of their games: bench.json and its two pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from decision_ra.catalogue.entry import FinishedEntry, Pool
from decision_ra.errors import Refused
from decision_ra.game.base import Frozen, Slot, opponent
from decision_ra.pages.charts import rank_marks, rating_groups
from decision_ra.ratings.profiles import BaselineSource
from decision_ra.ratings.table import Comparison, LadderUse, RatedPlayer, Ratings
from decision_ra.ratings.verdict import describe_ladder, describe_rating
from decision_ra.records import Record
from decision_ra.records.cost import SELF_REPORTED
from decision_ra.records.sources import LOG_FILES
from decision_ra.results.history import PublicGame
from decision_ra.results.moments import Swing, find_setbacks
from decision_ra.results.profile import FLAWS
from decision_ra.results.report import fork_command
from decision_ra.system.text import dollars, markdown

JSON_NAME, PAGE_NAME, TABLE_NAME = "bench.json", "bench.html", "bench.md"

Outcome = Literal["won", "drew", "lost"]
_OUTCOMES: dict[float, Outcome] = {1: "won", 0.5: "drew", 0: "lost"}


class Setback(Frozen):
    """Turns in which the player's win probability fell for good."""

    first_turn: int
    last_turn: int
    before: float
    after: float
    link: str | None
    fork: str | None
    """The command that plays on from `first_turn`."""


class LadderGame(Frozen):
    game_id: str
    rung: str
    rung_rating: float
    map: str
    seed: int
    slot: Slot
    outcome: Outcome
    end_reason: str
    end_tick: int
    report: str | None
    setbacks: list[Setback]
    """Of a loss."""


class BenchedPlayer(RatedPlayer):
    cost_usd: float | None
    """Of its finished games."""
    sentence: str
    ladder_games: list[LadderGame]


class BenchResults(Record):
    conditions: Pool
    ladder: LadderUse
    baseline: BaselineSource
    players: list[BenchedPlayer]
    """The best first."""
    pairs: list[Comparison]
    warnings: list[str]


def bench_results(
    ratings: Ratings,
    games: Sequence[FinishedEntry],
    report_link: Callable[[FinishedEntry], str | None],
    games_folder: Path | None = None,
) -> BenchResults | None:
    """None if no game was against a rung. Fork commands need the path to `games_folder`."""
    if not (ladder := ratings.ladder) or not ladder.rungs:
        return None
    played: dict[str, list[LadderGame]] = {}
    for game in sorted(games, key=lambda game: (game.result.seed, game.result.game_id)):
        if (slot := game.config.benched) and (rung := ladder.rungs.get(game.player_ids[opponent(slot)])):
            result, report = game.result, report_link(game)
            outcome = _OUTCOMES[game.points(slot)]
            source = games_folder and games_folder / game.path.name
            setbacks = _setbacks(game, slot, report, source) if outcome == "lost" else []
            played.setdefault(game.player_ids[slot], []).append(
                LadderGame(
                    **result.model_dump(include={"game_id", "seed", "end_reason", "end_tick"}),
                    rung=rung.name.removeprefix("rung "),
                    rung_rating=rung.rating,
                    map=game.config.map.title,
                    slot=slot,
                    outcome=outcome,
                    report=report,
                    setbacks=setbacks,
                )
            )
    players = [
        BenchedPlayer(
            **dict(player),
            cost_usd=player.cost_per_game_usd and round(player.cost_per_game_usd * player.games, 4),
            sentence=describe_rating(player),
            ladder_games=played[player.id],
        )
        for player in ratings.players
        if player.id in played
    ]
    names = {player.name for player in players}
    return BenchResults(
        conditions=ratings.conditions,
        ladder=ladder,
        baseline=ratings.baseline,
        players=players,
        pairs=[pair for pair in ratings.pairs if {pair.a, pair.b} <= names],
        warnings=ratings.warnings(),
    )


def _setbacks(entry: FinishedEntry, slot: Slot, report: str | None, source: Path | None) -> list[Setback]:
    def setback(game: PublicGame, swing: Swing) -> Setback:
        return Setback(
            first_turn=swing.first_turn,
            last_turn=swing.last_turn,
            before=round(1 - swing.before, 4),
            after=round(1 - swing.after, 4),
            link=report and f"{report}#turn={swing.first_turn}",
            fork=source and fork_command(game, swing.first_turn, source),
        )

    with suppress(Refused), entry.source.open(LOG_FILES) as folder:
        game = PublicGame(folder)
        if game.series[slot]:
            return [setback(game, swing) for swing in find_setbacks(game, slot)]
    return []


def bench_values(results: BenchResults, player_pages: Mapping[str, str] | None = None) -> dict[str, object]:
    """For the page."""
    return {
        "results": results,
        "group": rating_groups(results.players, results.pairs)[0],
        "marks": rank_marks(results.players),
        "scale_note": describe_ladder(results.ladder),
        "player_pages": player_pages or {},
        "flaws": FLAWS,
    }


def markdown_lines(results: BenchResults) -> Iterator[str]:
    yield "| Player | Rating | 95% interval | Won | Drawn | Lost | Turns | Cost |"
    yield "|---|--:|---|--:|--:|--:|--:|--:|"
    for each in results.players:
        yield (
            f"| {markdown(each.name)}{' (human)' * each.is_human} | "
            f"{each.rating:.0f} | {each.low:.0f} to {each.high:.0f} | "
            f"{each.wins} | {each.draws} | {each.losses} | {each.turns} | "
            f"{dollars(each.cost_usd)}{SELF_REPORTED * each.cost_is_self_reported} |"
        )
    if results.pairs:
        yield "\n| Player | Against | Difference | 95% interval | Better? |"
        yield "|---|---|--:|---|---|"
    for pair in results.pairs:
        yield (
            f"| {markdown(pair.a)} | {markdown(pair.b)} | {pair.difference:+z.0f} | "
            f"{pair.low:+z.0f} to {pair.high:+z.0f} | {'Yes' if pair.low > 0 else 'Cannot tell yet'} |"
        )
    beyond = [each.sentence for each in results.players if each.beyond_ladder]
    for text in (
        *beyond,
        *results.warnings,
        f"Played on {results.conditions.describe()}. {describe_ladder(results.ladder)}",
    ):
        yield f"\n{markdown(text)}"

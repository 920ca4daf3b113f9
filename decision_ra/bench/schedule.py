"""A bench's games, chosen from each player's results so far, and the files that it writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from decision_ra.batch.games import Batch, BatchGame, Session
from decision_ra.bench.choice import Played, choose_rungs, stage_of
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.events import Event, Notice
from decision_ra.game.base import SLOTS, opponent, turn_count
from decision_ra.game.setup import MAX_SEED
from decision_ra.game.standing import points
from decision_ra.pages.loader import write_page
from decision_ra.players.specs import parse_spec
from decision_ra.ratings.bench import (
    JSON_NAME,
    PAGE_NAME,
    TABLE_NAME,
    BenchResults,
    bench_results,
    bench_values,
    markdown_lines,
)
from decision_ra.ratings.fit import DEVIATIONS
from decision_ra.ratings.leaderboard import report_link
from decision_ra.ratings.selection import Selection, select
from decision_ra.ratings.table import RatedPlayer, compute_ratings
from decision_ra.records.batch import GAMES_FOLDER, BatchRecord, BenchPlan
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.ladder import ANCHOR, MAPS, Ladder, Rung
from decision_ra.records.public import changed
from decision_ra.system.files import write_atomically

DEFAULT_GAMES = 6
_NEAR_FLOOR = 1.2
"""An interval this much wider than the calibration's own is as narrow as games can usefully make it."""


@dataclass(frozen=True)
class BenchRated(Event):
    results: BenchResults
    """Its links and fork commands lead from the working folder."""


class Bench(Batch):
    """Every player's nth game has the same seed, map and side."""

    def __init__(self, record: BatchRecord, out: Path, ladder: Ladder) -> None:
        super().__init__(record, out)
        assert isinstance(record.plan, BenchPlan)
        self.plan, self.ladder = record.plan, ladder
        self._numbered: dict[str, dict[int, BatchGame]] = {key: {} for key in record.entered}
        self._endings: dict[str, str] = {}
        """Why --precision gives a player no more games."""
        begun = []
        for member in self.earlier.values():
            (key,), folder = member.player_ids.values(), GameFolder(out / member.folder)
            if key in self._numbered and folder.config.exists() and (rung := Rung.of(folder.read_config())):
                begun.append((int(member.game_id.rpartition("_g")[2]), key, rung))
        self._add_games(begun)
        self.add_more()

    def possible_games(self) -> list[BatchGame]:
        rung = Rung(opponent=ANCHOR)  # No other would cost more or lie elsewhere.
        later = sorted((number, key) for key in self._numbered for number in self._numbers_left(key))
        return self.games + [self._game(number, key, rung) for number, key in later]

    def outlook(self) -> str:
        left = sum(len(self._numbers_left(key)) for key in self._numbered)
        return f"{'up to ' * bool(self.plan.precision)}{left} more to follow" * bool(left)

    def add_more(self) -> bool:
        due = [
            key
            for key, games in self._numbered.items()
            if self._numbers_left(key) and all(game.state == "finished" for game in games.values())
        ]
        if self.plan.precision and due:
            self._endings |= dict(self._reached_precision(due, self.plan.precision))
        chosen = [each for key in due if key not in self._endings for each in self._next_stage(key)]
        self._add_games(chosen)
        return bool(chosen)

    async def conclude(self, session: Session) -> None:
        for key, ending in self._endings.items():
            session.emit(Notice(f"{self.record.players[key].name} gets no more games: {ending}."))
        selection = self._select()
        for game in selection.left_out:
            if game.detail:
                session.emit(Notice(f"A game is left out. {game.detail}", is_warning=True))
        if not selection.games:
            return
        ratings = compute_ratings(selection, [])

        def results_from(here: Path, folder: Path) -> BenchResults | None:
            """For a reader in `here`, who calls this bench `folder`."""
            links = partial(report_link, home=here.resolve())
            return bench_results(ratings, selection.games, links, folder / GAMES_FOLDER)

        if (stored := results_from(self.out, Path())) and (shown := results_from(Path(), self.out)):
            write_record(self.out / JSON_NAME, stored)
            write_atomically(self.out / TABLE_NAME, "\n".join([*markdown_lines(stored), ""]).encode())
            write_page(self.out / PAGE_NAME, "bench", site=None, **bench_values(stored))
            session.emit(BenchRated(shown))

    def _numbers_left(self, key: str) -> list[int]:
        last = 0 if key in self._endings else self.plan.games
        return [number for number in range(1, last + 1) if number not in self._numbered[key]]

    def _next_stage(self, key: str) -> Iterator[tuple[int, str, Rung]]:
        left = self._numbers_left(key)
        stage = stage_of(left[0])
        played = [_played(self._numbered[key][number]) for number in range(1, stage.start)]
        for number, rung in zip(stage, choose_rungs(self.ladder, played, len(stage)), strict=True):
            if number in left:
                yield number, key, rung

    def _reached_precision(self, keys: list[str], precision: float) -> Iterator[tuple[str, str]]:
        selection = self._select()
        if not selection.games:
            return
        players = {player.id: player for player in compute_ratings(selection, []).players}
        rated = {
            game.path.name: players[game.player_ids[game.config.benched or "a"]] for game in selection.games
        }
        for key in keys:
            ids = [game.game_id for game in self._numbered[key].values()]
            if ids and ids[-1] not in rated:
                yield key, "its last game was left out of the ratings"
            elif ids and (ending := self._ending(rated[ids[-1]], precision)):
                yield key, ending

    def _ending(self, player: RatedPlayer, precision: float) -> str | None:
        reach = (player.high - player.low) / 2
        nearby = sorted(self.ladder.rungs, key=lambda rung: abs(rung.rating - player.rating))[:5]
        if reach <= precision:
            return f"its interval is within ±{precision:g}"
        if player.beyond_ladder and player.games >= DEFAULT_GAMES:
            return "no rung is near its strength"
        if reach <= _NEAR_FLOOR * DEVIATIONS * min(rung.deviation for rung in nearby):
            return f"the calibration's own uncertainty allows little better than its ±{reach:.0f}"
        return None

    def _select(self) -> Selection:
        """Of all that have begun, also by players who are no longer entered."""
        return next(select(scan(find_games([path for _, path in self.stored().begun()]))))

    def _add_games(self, games: list[tuple[int, str, Rung]]) -> None:
        """By their numbers, so that a budget that runs out leaves the players about as many each."""
        for number, key, rung in sorted(games, key=lambda game: game[:2]):
            self._numbered[key][number] = game = self._game(number, key, rung)
            self.add([[game]])

    def _game(self, number: int, key: str, rung: Rung) -> BatchGame:
        game_id, maps = f"{self.record.labels[key]}_g{number:02d}", MAPS[self.record.install.engine]
        slot = SLOTS[(number - 1) % len(SLOTS)]
        other = changed(parse_spec(rung.opponent, {}), name=f"rung {rung.opponent}")
        players, handicaps = {slot: self.record.players[key], opponent(slot): other}, rung.handicaps(slot)
        return BatchGame(
            game_id=game_id,
            folder=GameFolder(self.out / GAMES_FOLDER / game_id),
            players={each: players[each].with_handicap(handicaps[each]) for each in SLOTS},
            player_ids={slot: key},
            benched=slot,
            turns=range(1, turn_count(self.ladder.max_ticks) + 1),
            options={
                "seed": (self.plan.seed + number - 1) % (MAX_SEED + 1),
                "map": maps[(number - 1) % len(maps)],
                "handicap": tuple(handicaps[each] for each in SLOTS),
                "max_ticks": self.ladder.max_ticks,
            },
        )


def _played(game: BatchGame) -> Played:
    rung, result = Rung.of(game.folder.read_config()), game.progress.result
    assert rung and result and game.benched
    return Played(rung, points(result.winner_slot, game.benched))

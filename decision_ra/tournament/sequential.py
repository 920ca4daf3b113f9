"""--until-separated: choosing the next games from the results so far.

Games are chosen in stages, and only when all earlier ones have finished. So the number of jobs, the order
in which games end and any interruption change nothing.
"""

from collections.abc import Container, Sequence
from itertools import combinations, pairwise
from pathlib import Path
from typing import Literal

from decision_ra.game.base import SLOTS
from decision_ra.ratings.collect import collect
from decision_ra.ratings.fit import Fit, Meeting, Pair, connected
from decision_ra.ratings.ranking import numbered_pairs
from decision_ra.records import Record
from decision_ra.records.folder import STAGE_NAME, read_record, write_record
from decision_ra.tournament.config import TournamentConfig, games_on_disk
from decision_ra.tournament.schedule import TournamentGame, TournamentState

Ending = Literal["separated", "rounds", "anchor", "unrated"]
ENDINGS: dict[Ending, str] = {
    "separated": "all neighbours are separated",
    "rounds": "some neighbours are not separated, but they have played all their --rounds",
    "anchor": "the anchor is too weak or too strong to separate some neighbours",
    "unrated": "the last games were left out of the ratings, so more would not help",
}


def next_meetings(
    pairs: Sequence[Pair], meetings: Sequence[Meeting], used_up: Container[Meeting], anchor: int | None = None
) -> list[Meeting] | Ending:
    """Those of `meetings` that play a pair in the next stage, or why none does.

    A meeting has its lower number first, and is in `used_up` once it has played all its rounds.
    """
    met = {(pair.first, pair.second) for pair in pairs}
    if unmet := [meeting for meeting in meetings if meeting not in met]:
        return [meeting for meeting in unmet if meeting not in used_up] or "rounds"
    fit = Fit(1 + max(map(max, met)), pairs, is_sequential=True)
    order = sorted({player for meeting in meetings for player in meeting}, key=lambda n: -fit.strengths[n])
    # Separated neighbours nearly always imply the rest, but the leaderboard's tiers need all of it.
    unsettled = _unsettled(fit, list(pairwise(order))) or _unsettled(fit, list(combinations(order, 2)))
    if not unsettled:
        return "separated"
    if anchor is not None:
        unsettled = [
            (player, anchor)
            for compared in unsettled
            if not _is_beyond_anchor(compared, anchor, fit, pairs)
            for player in compared
            if player != anchor
        ]
    wanted = sorted({(min(meeting), max(meeting)) for meeting in unsettled})
    return [meeting for meeting in wanted if meeting not in used_up] or ("rounds" if wanted else "anchor")


def _unsettled(fit: Fit, compared: list[Meeting]) -> list[Meeting]:
    leads = fit.differences(compared)
    return [meeting for meeting, lead in zip(compared, leads, strict=True) if lead.rounded().low <= 0]


def _is_beyond_anchor(compared: Meeting, anchor: int, fit: Fit, pairs: Sequence[Pair]) -> bool:
    """Whether both have won every game against the anchor, or lost every game, and are separated from it."""
    for meetings in ([(n, anchor) for n in compared], [(anchor, n) for n in compared]):
        upsets = (
            pair.second_points if (pair.first, pair.second) in meetings else pair.first_points
            for pair in pairs
            if anchor in pair[:2] and any(player in pair[:2] for player in compared)
        )
        if anchor not in compared and not any(upsets) and not _unsettled(fit, meetings):
            return True
    return False


class Stage(Record):
    """stage.json. It lets a later run finish the stage before it chooses again."""

    game_ids: list[str]


class SequentialState(TournamentState):
    """Its `games` are those that have begun or been chosen. Its `pairs` are all that --rounds allows."""

    def __init__(self, config: TournamentConfig, out: Path) -> None:
        super().__init__(config, out)
        self._out = out
        self.ending: Ending | None = None
        path = out / STAGE_NAME
        self._chosen = set(read_record(path, Stage).game_ids) if path.exists() else set()
        self.groups = [
            pair
            for pair in self.pairs
            if any(game.game_id in self._chosen or game.folder.path.is_dir() for game in pair)
        ]
        self.games = [game for pair in self.groups for game in pair]
        self._choose()

    def add_games(self) -> None:
        self._choose()
        self.save()

    def save(self) -> None:
        write_record(self._out / STAGE_NAME, Stage(game_ids=sorted(self._chosen)))

    def summary(self) -> str:
        return f"{super().summary()}, and {self.outlook()}"

    def outlook(self) -> str:
        return ENDINGS[self.ending] if self.ending else "more may follow"

    def _choose(self) -> None:
        if self.ending or any(game.stage != "finished" for game in self.games):
            return
        choice = self._next_pairs()
        if isinstance(choice, str):
            self.ending = choice
            return
        games = [game for pair in choice for game in pair]
        self._chosen = {game.game_id for game in games}
        self.groups += choice
        self.games += games

    def _next_pairs(self) -> list[list[TournamentGame]] | Ending:
        """It reads the games as the leaderboard does, so that the two agree."""
        selection = collect(games_on_disk(self._out), interface_version=self.install.interface_version)
        rated = {game.path.name: game for game in selection.games}
        last = self._chosen.intersection(game.game_id for game in self.games)
        # A new interface version is no lasting obstacle, since it begins a new pool.
        lost = (game for game in selection.left_out if game.reason not in ("prompt_template", "mixed"))
        if any(Path(game.path).name in last for game in lost):
            return "unrated"
        ids = {key: key for key in self.config.players}
        for game in self.games:
            if game.game_id in rated:
                ids |= {game.player_ids[slot]: rated[game.game_id].player_ids[slot] for slot in SLOTS}
        # Players who are no longer entered still count as evidence.
        members = next(
            group
            for group in connected([ids.values(), *(game.player_ids.values() for game in selection.games)])
            if set(ids.values()) <= set(group)
        )
        numbers = {key: members.index(rated_id) for key, rated_id in ids.items()}
        begun = set(self.games)
        next_pair: dict[Meeting, list[TournamentGame] | None] = {}
        for pair in self.pairs:
            one, other = sorted(numbers[key] for key in pair[0].player_ids.values())
            next_pair[one, other] = next_pair.get((one, other)) or (None if pair[0] in begun else pair)
        choice = next_meetings(
            numbered_pairs(members, selection.games),
            list(next_pair),
            {meeting for meeting, pair in next_pair.items() if pair is None},
            numbers.get(self.config.anchor or ""),
        )
        if isinstance(choice, str):
            return choice
        return [pair for meeting, pair in next_pair.items() if pair and meeting in choice]


def tournament_state(config: TournamentConfig, out: Path) -> TournamentState:
    """The games that the tournament has to finish, as far as they are known."""
    return SequentialState(config, out) if config.until_separated else TournamentState(config, out)

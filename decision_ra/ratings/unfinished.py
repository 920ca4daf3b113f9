"""What the ratings do not rest on yet: tournaments with games to play, and games stuck on time-outs."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Frozen
from decision_ra.ratings.collect import Selection
from decision_ra.records.folder import TOURNAMENT_NAME, read_record
from decision_ra.records.result import PlayerResult
from decision_ra.system.text import one_line
from decision_ra.tournament.config import TournamentConfig
from decision_ra.tournament.sequential import tournament_state


class UnfinishedTournament(Frozen):
    name: str
    """Of its folder."""
    finished_games: int
    games: int


class TimedOutPlayer(Frozen):
    name: str
    id: str
    timeouts: int
    games: int
    """The unfinished games in which it timed out."""
    is_rated: bool


class Unfinished(Frozen):
    tournaments: list[UnfinishedTournament]
    timed_out: list[TimedOutPlayer]

    def warnings(self) -> list[str]:
        """In plain text."""
        tournaments = [
            f"The tournament {each.name} is unfinished, with {each.finished_games} of {each.games} games "
            "finished. These ratings may change."
            for each in self.tournaments
        ]
        players = [
            f"{each.name} timed out {each.timeouts} time{'s' * (each.timeouts != 1)} in {each.games} "
            f"unfinished game{'s' * (each.games != 1)}, "
            + ("which its rating leaves out." if each.is_rated else "and has no rating.")
            for each in self.timed_out
        ]
        return tournaments + players


def unfinished_sides(selection: Selection, key: str) -> list[PlayerResult]:
    games = selection.unfinished
    return [game.sides[slot] for game in games for slot in SLOTS if game.player_ids[slot] == key]


def find_unfinished(selection: Selection, rated_names: Mapping[str, str]) -> Unfinished:
    timed_out = []
    for key in sorted({key for game in selection.unfinished for key in game.player_ids.values()}):
        if sides := [side for side in unfinished_sides(selection, key) if side.llm.timeouts]:
            name = rated_names.get(key) or one_line(sides[0].name)
            timeouts = sum(side.llm.timeouts for side in sides)
            timed_out.append(
                TimedOutPlayer(
                    name=name, id=key, timeouts=timeouts, games=len(sides), is_rated=key in rated_names
                )
            )
    return Unfinished(tournaments=list(_tournaments(selection)), timed_out=timed_out)


def _tournaments(selection: Selection) -> Iterator[UnfinishedTournament]:
    for folder in sorted({game.path.parent.parent for game in selection.games}):
        with suppress(Refused, OSError):
            state = tournament_state(read_record(folder / TOURNAMENT_NAME, TournamentConfig), folder)
            finished = len(state.games_in("finished"))
            if finished < len(state.games):
                yield UnfinishedTournament(
                    name=one_line(folder.name), finished_games=finished, games=len(state.games)
                )

"""What the user asked for. None means that an option was not given, so the folder's value holds."""

from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.match.options import MatchOptions, refuse_placeholder

MAX_PLAYERS = 100
MAX_GAMES = 100_000
MAX_JOBS = 1000


class TournamentOptions(Frozen):
    out: Path | None = None
    players: tuple[str, ...] = ()
    anchor: str | None = None
    rounds: int | None = None
    maps: tuple[str, ...] = ()
    jobs: int | None = None
    max_calls: int | None = None
    cluster: str | None = None
    match: MatchOptions = MatchOptions()
    """What a single match takes too. Its cost and time limits are for the whole tournament."""

    def check(self) -> None:
        texts = [("player", spec) for spec in self.players] + [("map", name) for name in self.maps]
        for flag, text in [*texts, ("anchor", self.anchor), ("cluster", self.cluster), ("out", self.out)]:
            refuse_placeholder(flag, text)
        if len(self.players) > MAX_PLAYERS:
            raise Refused(f"A tournament takes up to {MAX_PLAYERS} players. Split it, and `rate` the parts.")
        counts = [
            ("--rounds", self.rounds, MAX_GAMES // 2),
            ("--jobs", self.jobs, MAX_JOBS),
            ("--max-calls", self.max_calls, MAX_JOBS * 2),
        ]
        for flag, count, most in counts:
            if count is not None and not 1 <= count <= most:
                raise Refused(f"{flag} must be from 1 to {most}, not {count}.")

"""The schedule of one fork that is played many times."""

from itertools import takewhile
from pathlib import Path

from decision_ra.batch.games import Batch, BatchGame, Session
from decision_ra.batch.planning import Planning
from decision_ra.batch.run import Schedule
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.executor.protocol import installed_version
from decision_ra.game.base import SLOTS, turn_count
from decision_ra.match.fork import read_fork, require_same_fork, write_fork
from decision_ra.match.plan import new_game_id, resumed_config
from decision_ra.players.specs import parse_spec
from decision_ra.records.batch import BatchRecord, ForksPlan
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Decision


class RepeatedFork(Batch):
    def __init__(self, record: BatchRecord, out: Path, inherited: list[Decision]) -> None:
        super().__init__(record, out)
        assert isinstance(record.plan, ForksPlan)
        self.config, self._inherited = record.plan.config, inherited
        names = (record.plan.names(number) for number in range(1, record.plan.repeat + 1))
        self.add([self._game(game_id, folder)] for game_id, folder in names)

    async def prepare(self, session: Session) -> None:
        for game in self.games:
            if not game.folder.config.exists():
                own = {"game_id": game.game_id, "batch": self.record.mark()}
                write_fork(self.config.model_copy(update=own), self._inherited, game.folder)

    def _game(self, game_id: str, folder: str) -> BatchGame:
        config = self.config
        return BatchGame(
            game_id=game_id,
            folder=GameFolder(self.out / folder),
            players=dict(config.players),
            player_ids={slot: slot for slot in SLOTS},
            turns=range(config.first_turn, turn_count(config.limits.max_ticks) + 1),
            options={"camera": config.camera},
        )


async def plan_forks(planning: Planning) -> RepeatedFork:
    """Once one fork is written, the source is no longer needed."""
    options, earlier = planning.options, planning.earlier
    specs = {slot: spec for slot, spec in options.match.players().items() if isinstance(spec, str)}
    named = {str(slot): parse_spec(spec, planning.roster) for slot, spec in specs.items()}
    match = options.match.model_copy(update={**named, "roster": None})
    folders = [GameFolder(planning.out / member.folder) for member in earlier.games] if earlier else []
    written = next((folder for folder in folders if folder.config.exists()), None)
    if written and earlier and isinstance(earlier.plan, ForksPlan):
        config, repeat = earlier.plan.config, options.repeat or earlier.plan.repeat
        require_same_fork(config, match)
        config = resumed_config(config, match, load_backend(config.engine.name))
        rows = list(takewhile(lambda row: row.turn < config.first_turn, written.read_decisions()))
    elif match.fork_from is None or options.repeat is None:
        raise Refused(
            "Repeating a fork needs --from, --turn and --repeat.",
            hint="Add them. To play many whole games, use `decision-ra tournament`.",
        )
    else:
        fork = read_fork(
            match.model_copy(update={"video": bool(match.video)}), match.game_id or new_game_id()
        )
        config, rows, repeat = fork.config, fork.rows, options.repeat
    players = {str(slot): player for slot, player in config.players.items()}
    planning.note_named({key: players[key] for key in named})
    plan = ForksPlan(repeat=repeat, config=config.model_copy(update={"limits": config.limits.without_caps()}))
    record = planning.record(plan, installed_version(config.engine.name), players, config.limits)
    return RepeatedFork(record, planning.out, rows)


FORKS = Schedule("forks", plan_forks)

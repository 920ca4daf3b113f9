"""A guest's own player and folder, which outlast any one connection."""

import base64
import re
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from decision_ra.commander.prompt import system_prompt, with_addition
from decision_ra.errors import Refused
from decision_ra.events import Emit, Event
from decision_ra.game.base import Slot
from decision_ra.game.setup import EngineName
from decision_ra.match.log import GameLog
from decision_ra.match.pool import PlayerPool
from decision_ra.players.factory import create_driver
from decision_ra.players.protocol import Context, Intro, Turn
from decision_ra.players.remote.messages import MAX_CALLS, FilePart, GuestFile, Response, Results, Welcome
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import NO_TEXTS, CommandResult
from decision_ra.records.output import GUEST, hold_folder, require_free
from decision_ra.records.result import Result
from decision_ra.system.addresses import Address
from decision_ra.system.channel import ChannelLost
from decision_ra.system.control import RunControl
from decision_ra.system.files import write_atomically
from decision_ra.system.text import digest

MAX_FILE_BYTES = 200_000_000


@dataclass(frozen=True)
class GuestJoined(Event):
    game_id: str
    engine: EngineName
    slot: Slot
    handicaps: tuple[int, int]
    """The guest's and the host's."""


@dataclass(frozen=True)
class GuestTurnPlayed(Event):
    game_id: str
    tick: int
    results: tuple[CommandResult, ...]


@dataclass(frozen=True)
class JoinOptions:
    address: Address
    code: str
    player: PlayerConfig
    out: Path | None = None
    max_cost: float | None = None

    def __post_init__(self) -> None:
        if self.player.traits.in_engine or self.player.traits.is_known_by_name:
            raise Refused(
                f"A guest cannot play as {self.player.spec}.", hint="Use a model, a script or an agent."
            )
        if not self.address.port:
            raise Refused("The address has no port.", hint="Copy the join command that the host printed.")
        folder = self.out and GameFolder(self.out)
        if folder and (folder.result.exists() or folder.config.exists()):
            raise Refused(f"{self.out} holds another game.", hint="Choose another --out.")
        if self.out:  # Before the host takes this guest for its player.
            require_free(self.out, GUEST)


def _with_own_prompt(intro: Intro, player: PlayerConfig) -> Intro:
    """The host does not know how the guest plays."""
    settings = player.settings
    if settings.system_prompt or settings.memory_tokens:
        prompt = system_prompt(intro.guide, player.traits, settings)
    else:
        prompt = with_addition(intro.system_prompt, settings)
    return intro.model_copy(update={"system_prompt": prompt})


class GuestSession:
    def __init__(self, options: JoinOptions, welcome: Welcome, emit: Emit, control: RunControl) -> None:
        self._control, self._player = control, options.player
        self.slot = welcome.intro.slot
        self._intro, self._emit = _with_own_prompt(welcome.intro, options.player), emit
        self._game_id = re.sub(r"[^A-Za-z0-9_-]", "_", welcome.intro.game_id[:100])
        # The journal is named after the code, so that answers from one game are never given in another.
        tag = digest(options.code.strip().lower())[:8]
        path = options.out or Path("games") / f"{self._game_id}-guest-{tag}"
        # A Python player may call os.chdir.
        self.folder = GameFolder(path.absolute() if options.player.traits.in_process else path)
        self.folder.journal = self.folder.path / f"journal-{tag}.jsonl"
        self._limits = welcome.limits.model_copy(update={"max_cost": options.max_cost})
        self._driver = create_driver(options.player, Context(self.slot, self._limits, self.folder, emit))
        self._unacknowledged: Turn | None = None
        self._files: dict[GuestFile, bytearray] = defaultdict(bytearray)

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """Lock the folder and start the player."""
        with hold_folder(self.folder.path, GUEST):
            self._log = GameLog(self.folder)
            self._pool = PlayerPool(
                {self.slot: self._driver},
                {self.slot: self._player},
                self._limits,
                self._log,
                self._emit,
                self._control,
            )
            self._log.reserve_space()
            try:
                await self._driver.check()
                await self._driver.start(self._intro)
                handicaps = self._intro.guide.handicap, self._intro.guide.enemy_handicap
                self._emit(GuestJoined(self._game_id, self._intro.engine, self.slot, handicaps))
                yield
            finally:
                self._log.release_space()
                await self._driver.close(None if self.folder.result.exists() else "The game did not end.")

    async def respond(self, turn: Turn) -> Response:
        """The answer comes from the journal if it was given before the connection or this process broke."""
        record = self._log.record_of(turn.turn, self.slot)
        answer = (await self._pool.answers({self.slot: turn}))[self.slot]
        self._unacknowledged = turn
        calls = tuple(call.model_copy(update=NO_TEXTS) for call in record.calls[-MAX_CALLS:])
        # What the guest sent to its models is its own.
        return Response(turn=turn.turn, answer=answer.model_copy(update={"chats": ()}), calls=calls)

    async def acknowledge(self, message: Results) -> None:
        """The host repeats the last results after a reconnection, and the player must get them only once."""
        turn = self._unacknowledged
        if turn is not None and turn.turn == message.turn:
            self._unacknowledged = None
            await self._driver.acknowledge(turn, message.results)
            self._emit(GuestTurnPlayed(self._game_id, turn.tick, message.results))

    def discard_file_parts(self) -> None:
        self._files.clear()

    def add_file_part(self, part: FilePart) -> None:
        try:
            self._files[part.file] += base64.b64decode(part.base64)
        except ValueError:
            raise ChannelLost("a file arrived damaged") from None
        if len(self._files[part.file]) > MAX_FILE_BYTES:
            raise Refused(
                f"The host sent a file of over {MAX_FILE_BYTES} bytes.", hint="Ask it for the game's folder."
            )

    async def finish(self, result: Result) -> None:
        write_atomically(self.folder.replay(result.engine), bytes(self._files["replay"]))
        write_atomically(self.folder.decisions, bytes(self._files["decisions"]))
        write_record(self.folder.result, result)
        await self._driver.finish(result, self.folder)

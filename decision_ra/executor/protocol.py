"""What an executor offers its caller, and what it exchanges with its workers."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar
from urllib.parse import quote, unquote

from pydantic import field_serializer, field_validator

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.errors import ArenaError, Refused, Suspended, SuspensionCause, disk_full, is_disk_full
from decision_ra.events import Emit, Event, Notice
from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import EngineName
from decision_ra.match.options import MatchOptions
from decision_ra.records.batch import InstallVersion
from decision_ra.system.control import RunControl
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

T = TypeVar("T")
AsyncWork = Callable[[Emit], Coroutine[Any, Any, T]]

_LONGEST_TEXT = 1000


def installed_version(engine: EngineName) -> InstallVersion:
    rules_hash = load_backend(engine).info().rules_hash
    return InstallVersion(engine=engine, rules_hash=rules_hash, interface_version=INTERFACE_VERSION)


class MatchJob(Frozen):
    options: MatchOptions
    """`out` and `resume` must be set, since another worker may have to continue the match."""
    install: InstallVersion

    @property
    def folder(self) -> Path:
        assert self.options.out is not None
        return self.options.out

    @field_serializer("options")
    def _only_given(self, options: MatchOptions) -> dict[str, Any]:
        """A default that was written out would count as given, and replace the folder's value."""
        given = options.model_dump(mode="json", exclude_unset=True, exclude={"out", "call_limit"})
        if limit := options.call_limit:
            given["call_limit"] = {"folder": _quoted(limit.folder), "calls": limit.calls}
        return given | {"out": _quoted(self.folder)}

    @field_validator("options", mode="before")
    @classmethod
    def _with_real_paths(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if limit := given.get("call_limit"):
            given = given | {"call_limit": limit | {"folder": _unquoted(limit["folder"])}}
        return given | {"out": _unquoted(given["out"])}


def _quoted(path: Path) -> str:
    """A path may hold bytes that are not UTF-8, which JSON cannot carry."""
    return quote(str(path), errors="surrogateescape")


def _unquoted(text: str) -> Path:
    return Path(unquote(text, errors="surrogateescape"))


@dataclass(frozen=True)
class MatchProgress(Event):
    """The match starts no turn or call until the listener has returned, so it can be stopped in time."""

    turn: int
    tick: int
    cost_usd: dict[Slot, float]


class Executor(Protocol):
    shares_disk: bool
    """Whether all matches see one disk, which `MatchOptions.call_limit` needs."""
    capacity: int
    """How many matches to run at once. It changes as a cluster's workers come and go."""

    async def call(self, work: AsyncWork[T], emit: Emit) -> T:
        """Run `work` where the matches run, with their engine and their keys."""

    async def run_match(self, job: MatchJob, emit: Emit, control: RunControl) -> None:
        """Returns once the finished match is in its folder. It emits Notice and MatchProgress.

        It raises the match's own error. All matches can share one `control`, which the caller polls.
        """


def stopped() -> Suspended:
    return Suspended("It was stopped with the other games.", "stopped")


class ExitStatus(Frozen):
    """How a match ended, in a form that crosses processes."""

    code: int = 0
    message: str = ""
    hint: str = ""
    cause: SuspensionCause | None = None

    @classmethod
    def of(cls, error: BaseException, folder: Path) -> Self:
        if is_disk_full(error):
            error = disk_full(folder)
        if not isinstance(error, ArenaError):
            error = ArenaError(f"Unexpected {type(error).__name__}: {error}", hint="Report this as a bug.")
        cause = error.cause if isinstance(error, Suspended) else None
        return cls(code=error.exit_code, message=clean(error.message), hint=clean(error.hint), cause=cause)

    def error(self) -> ArenaError:
        if self.cause is not None:
            return Suspended(self.message, self.cause, hint=self.hint)
        return (Refused if self.code == Refused.exit_code else ArenaError)(self.message, hint=self.hint)


def clean(text: str) -> str:
    """Only the worker knows its keys, so it removes them before any text leaves it."""
    return one_line(redact(text), _LONGEST_TEXT)


class WorkerEvent(Frozen):
    """From a worker. One field is set."""

    event: Notice | MatchProgress | None = None
    exit: ExitStatus | None = None


class ControlState(Frozen):
    """What a worker needs to know of the caller's RunControl."""

    paused: bool = False
    forbids_calls: bool = False
    awaits_calls: bool = False
    stop_within_s: float | None = None
    """Set when the match must stop: its grace period."""


class WorkerCommand(Frozen):
    """To a worker."""

    job: MatchJob | None = None
    control: ControlState = ControlState()
    acknowledges: bool = False
    """Whether one more MatchProgress has now been counted and stored."""


Supervisor = Callable[[list[WorkerEvent]], Awaitable[ControlState]]
"""Takes a match's new events and says how to continue. It is also called regularly with none."""


def supervisor(emit: Emit, control: RunControl) -> Supervisor:
    async def supervise(events: list[WorkerEvent]) -> ControlState:
        for each in events:
            if each.event is not None:
                emit(each.event)
        stop_within_s = control.grace_left_s if control.reason else None
        return ControlState(
            paused=control.paused,
            forbids_calls=control.forbids_calls,
            awaits_calls=control.awaits_calls,
            stop_within_s=stop_within_s,
        )

    return supervise

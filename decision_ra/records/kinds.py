"""The kinds of player, and what each can do."""

from dataclasses import dataclass
from typing import Literal

PlayerKind = Literal["openrouter", "local", "cpu", "script", "agent", "remote", "python", "mcp", "human"]
Memory = Literal["notes", "conversation", "own", "chat"]
ReplyForm = Literal["json", "tool"]


@dataclass(frozen=True, kw_only=True)
class Traits:
    noun: str
    """What a page calls one."""
    needs: tuple[str, ...] = ()
    """The fields of a `PlayerConfig` that say which one plays."""
    is_model: bool = False
    """The arena makes its calls, so they count towards a cost limit."""
    pays_for_itself: bool = False
    """It can make calls that the arena does not see, so its cost is unknown until the arena sees one."""
    is_agent: bool = False
    """A program of the user's, which may call any model without the arena seeing it."""
    is_human: bool = False
    """A person in a browser, who must not be shown the game while it lasts."""
    is_built_in: bool = False
    """It comes with the arena, is free, and always plays one position alike."""
    in_engine: bool = False
    """It gets no briefing, its orders are not in the log, and it can be seated only at the start."""
    in_process: bool = False
    """The user's code runs inside the match's process, where it may call os.chdir."""
    connects: bool = False
    """It comes to the game by itself, so the arena cannot start it, and knows only its name."""
    reads_own_replies: bool = False
    may_be_late: bool = False
    """A time-out may be its provider's fault, and so does not count towards a forfeit."""
    memory: Memory = "notes"
    """What lasts between its turns: only its notes, also what it may keep itself, or its client's chat."""
    reply_form: ReplyForm = "json"

    @property
    def is_known_by_name(self) -> bool:
        return self.connects or self.is_human


TRAITS: dict[PlayerKind, Traits] = {
    "openrouter": Traits(noun="language model", needs=("model",), is_model=True, may_be_late=True),
    "local": Traits(noun="language model", needs=("model", "base_url"), is_model=True, may_be_late=True),
    "cpu": Traits(noun="built-in computer opponent", needs=("level",), is_built_in=True, in_engine=True),
    "script": Traits(noun="scripted bot", needs=("script",), is_built_in=True),
    "agent": Traits(noun="agent", needs=("command",), pays_for_itself=True, is_agent=True, memory="own"),
    "python": Traits(noun="agent", pays_for_itself=True, is_agent=True, in_process=True, memory="own"),
    "mcp": Traits(
        noun="agent", pays_for_itself=True, is_agent=True, connects=True, memory="chat", reply_form="tool"
    ),
    "human": Traits(noun="human", is_human=True, memory="own"),
    # The host makes its prompt without knowing whether a model or an agent will join.
    "remote": Traits(
        noun="remote guest",
        pays_for_itself=True,
        connects=True,
        reads_own_replies=True,
        may_be_late=True,
        memory="own",
    ),
}

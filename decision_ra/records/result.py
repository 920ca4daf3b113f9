"""result.json"""

from pydantic import Field

from decision_ra.game.base import Frozen, Slot, turn_count
from decision_ra.game.setup import EngineName
from decision_ra.game.standing import EndReason, Stats
from decision_ra.records import BothPlayers, Record
from decision_ra.records.config import MAX_TICKS


class ModelUse(Frozen):
    calls: int
    cost_usd: float | None
    """The sum of the reported costs. None if no billed call had one, or if the cost is unknown."""
    unpriced_calls: int
    estimated_cost_usd: float
    """With an estimate for each unpriced call."""
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    reasoning_tokens: int
    latency_total_s: float
    latency_p50_s: float
    latency_p95_s: float
    failures: dict[str, int]
    models: dict[str, int]
    providers: dict[str, int]
    formats: dict[str, int] = {}
    """The calls that the server accepted, by the format that they asked for."""
    self_reported: bool = False

    @property
    def timeouts(self) -> int:
        return self.failures.get("timeout", 0)


class PlayCounts(Frozen):
    """What a profile needs from the log, so that rating thousands of games reads none of their logs."""

    turns: int
    """Every turn, whether or not the player was asked."""
    credits: int
    """The sum of its credits at the start of those turns."""
    commands: int
    refusals: dict[str, int]
    """By the result's code, or `unknown` where it has none."""
    queue_turns: int | None = None
    """Each turn counts once for each main queue that it had. None if the log has no `situation`."""
    empty_queue_turns: int = 0
    first_scouting_tick: int | None = None
    first_attack_tick: int | None = None


class PlayerResult(Frozen):
    name: str
    spec: str
    faction: str
    handicap: int = 0
    score: int
    assets_value: int
    value_destroyed: int
    value_lost: int
    stats: Stats
    turns: int
    """The turns that it was asked to play, so 0 for the engine's own AI."""
    failed_turns: int
    idle_turns: int
    """Turns without one accepted command, including failed turns."""
    waited_turns: int = 0
    """Turns that it skipped with `wait`. They are not among `turns`."""
    llm: ModelUse
    inherited_turns: int = 0
    """The turns that a fork took from its source. They count in none of the turn counts, and not in `llm`."""
    inherited_cost_usd: float | None = 0
    """What this side's inherited turns cost in the source, with estimates. None if any of it is unknown."""
    play: PlayCounts | None = None
    """None in games that were finished with interface version 1."""


class Result(Record):
    game_id: str
    engine: EngineName
    map: str
    seed: int
    winner: str | None
    winner_slot: Slot | None
    end_reason: EndReason
    end_tick: int = Field(ge=1, le=MAX_TICKS)
    state_hash: str
    players: BothPlayers[PlayerResult]
    finished_at: str

    def headline(self) -> str:
        if self.end_reason == "cutoff":
            return f"Stopped undecided after turn {turn_count(self.end_tick)}"
        return "Draw" if self.winner is None else f"{self.winner} {self.how_won()}"

    def how_won(self) -> str:
        if self.end_reason != "score":
            return f"wins by {self.end_reason}"
        is_tied = self.players["a"].score == self.players["b"].score
        return "wins on a tie-break" if is_tied else "wins on score"

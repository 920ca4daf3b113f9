"""bench.json: the players' scores on a suite of positions."""

from typing import Literal

from decision_ra.game.base import Frozen, Slot
from decision_ra.records import Record
from decision_ra.records.batch import InstallVersion
from decision_ra.records.names import Answerer

JSON_NAME, PAGE_NAME = "bench.json", "bench.html"

Skill = Literal["opening", "expansion", "defence", "attack", "recovery"]


class BenchSetup(Frozen):
    """Scores are comparable when all of this is equal."""

    suite_version: int
    install: InstallVersion
    engine_version: str
    art: str


class ScoredPosition(Frozen):
    name: str
    recipe: int
    skill: Skill
    map: str
    seed: int
    slot: Slot
    turn: int
    opponent: str
    idle: float
    macro: float


class Score(Frozen):
    """With its 95% interval."""

    score: float
    low: float
    high: float


class BenchedPlayer(Answerer, Score):
    name: str
    id: str
    spec: str
    settings: str
    skills: dict[Skill, Score]
    weakest_skill: Skill | None
    """None unless that skill's whole interval lies below the score in the other skills."""
    turns: int
    failed_turns: int
    cost_usd: float | None
    cost_is_estimate: bool
    chances: dict[str, float]
    """Its chance to win after each position, by the position's name."""


class Difference(Frozen):
    """How far `a` scores above `b` on the same positions, with its 95% interval."""

    a: str
    b: str
    difference: float
    low: float
    high: float


class UnfinishedPlayer(Frozen):
    name: str
    positions_played: int
    cost_usd: float | None


class BenchResults(Record):
    setup: BenchSetup
    method: str
    players: list[BenchedPlayer]
    """The best first."""
    pairs: list[Difference]
    unfinished: list[UnfinishedPlayer]
    positions: list[ScoredPosition]

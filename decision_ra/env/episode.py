"""One episode: a whole game or some turns of one, whose reward is the game's result."""

import secrets
from functools import lru_cache
from random import Random
from statistics import mean
from typing import Literal

from pydantic import ConfigDict, Field, ValidationError

from decision_ra.commander.prompt import system_prompt
from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.game.setup import EngineName, Handicap
from decision_ra.match.stepped import Game
from decision_ra.players.python import Reply
from decision_ra.ratings.curriculum import HELD_OUT_SEEDS, TRAINING_SEEDS, Pairing, draw_pairing
from decision_ra.records.kinds import TRAITS
from decision_ra.records.ladder import ANCHOR, ANCHOR_RATING, STRONGEST, Rung
from decision_ra.system.text import one_line

_LATEST_START = 70
_EXPERT_FROM = 2200
"""Above this rating the expert is nearer than script:macro."""


class EpisodeOptions(Frozen):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    seed: int | None = Field(default=None, ge=0, lt=HELD_OUT_SEEDS.stop)
    split: Literal["train", "eval"] | None = None
    turns: int | None = Field(default=None, ge=1)
    rating: float = ANCHOR_RATING
    opponent: str | None = Field(default=None, pattern="^(script|cpu):[a-z-]+$")
    handicap: Handicap = 0
    playouts: int = Field(default=1, ge=1, le=32)


def read_options(**given: object) -> EpisodeOptions:
    try:
        options = EpisodeOptions.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refused(
            f"{one_line(str(first['loc'][0]), 40)}: {first['msg']}.",
            hint=f"An episode's options are {', '.join(EpisodeOptions.model_fields)}.",
        ) from None
    if options.handicap and not options.opponent:
        raise Refused("A handicap is that of the opponent.", hint="Also give opponent, or only a rating.")
    return options


class Episode:
    def __init__(self, options: EpisodeOptions, engine: EngineName = "lite") -> None:
        if options.playouts > 1 and engine != "lite":
            raise Refused("Every playout on OpenRA would be the same.", hint="Leave playouts out.")
        pairing = draw_pairing(engine, _seed(options), options.rating)
        if options.opponent:
            pairing = pairing._replace(rung=Rung(opponent=options.opponent, handicap=options.handicap))
        self.pairing, self.slot, self._playouts = pairing, pairing.slot, options.playouts
        self._script = STRONGEST if options.rating > _EXPERT_FROM else ANCHOR
        if options.turns is None:
            self.game = pairing.start()
        elif engine == "lite":
            self.game = _kept_position(pairing, self._script).copy()
        else:
            self.game = _position(pairing, self._script)
        self._last_turn = options.turns and self.game.turn + options.turns - 1
        # The one that the trained model gets as a local: player.
        self.system_prompt = system_prompt(self.game.intros[self.slot].guide, TRAITS["local"])
        self.error: str | None = None
        self.reward: float | None = None
        """None until it has ended."""

    def step(self, reply: Reply) -> None:
        game = self.game
        if self.reward is not None:
            raise Refused("The episode has ended.", hint="Call reset.")
        game.step({self.slot: reply})
        self.error = game.errors[self.slot]
        if game.verdict:
            self.reward = game.verdict.points(self.slot)
        elif self._last_turn and game.turn > self._last_turn:
            others = [self._play_out(game.copy(seed)) for seed in range(1, self._playouts)]
            self.reward = mean([self._play_out(game), *others])

    def _play_out(self, game: Game) -> float:
        # A script keeps its memory in the notes, through which the learner could steer it.
        game.step({self.slot: game.suggest(self.slot, self._script, notes="")})
        return game.play_out(**{str(self.slot): self._script}).points(self.slot)


def _seed(options: EpisodeOptions) -> int:
    """With a split, a seed counts within that split's range."""
    seeds = HELD_OUT_SEEDS if options.split == "eval" else TRAINING_SEEDS
    if options.seed is None:
        return secrets.choice(seeds)
    return seeds[options.seed % len(seeds)] if options.split else options.seed


def _position(pairing: Pairing, script: str) -> Game:
    turn, slot = Random(f"{pairing.seed} position").randint(1, _LATEST_START), pairing.slot
    while True:
        game = pairing.start()
        while game.verdict is None and game.turn < turn:
            no_notes = {"notes": ""} if game.turn == turn - 1 else {}
            game.step({slot: game.suggest(slot, script) | no_notes})
        if game.verdict is None:
            return game
        game.close()
        turn = game.turn // 2


# A trainer tries several replies in each position.
_kept_position = lru_cache(maxsize=32)(_position)

"""runtime_config.json: all that is needed to repeat or resume a game. It holds no secret."""

import json
from pathlib import Path
from typing import Any, Literal

from decision_ra.game.base import Frozen, Slot
from decision_ra.game.setup import DEFAULT_FACTION, CpuLevel, EngineInfo, GameSetup, MapInfo, Side
from decision_ra.records import Record

PlayerKind = Literal["openrouter", "local", "cpu", "script", "agent", "remote", "python"]


class ModelSettings(Frozen):
    reasoning_effort: str | None = None
    max_tokens: int | None = None
    provider: str | None = None
    prompt: str | None = None
    """The text of the player's prompt file, which follows the system prompt."""
    key_variable: str | None = None
    extra_body: dict[str, Any] = {}


class PlayerConfig(Frozen):
    """A parsed spec."""

    kind: PlayerKind
    spec: str
    """In its clean form, without the display name."""
    name: str
    model: str | None = None
    base_url: str | None = None
    """Of a `local` model."""
    level: CpuLevel | None = None
    script: str | None = None
    command: tuple[str, ...] = ()
    directory: str | None = None
    """Where `command` was given, so that a resume from elsewhere finds it."""
    settings: ModelSettings = ModelSettings()

    def working_folder(self) -> Path:
        return Path(self.directory) if self.directory and Path(self.directory).is_dir() else Path.cwd()

    def identity(self) -> str:
        """Equal for two specs that are one player, whatever they are called or keyed."""
        who = self.model_dump(include={"kind", "model", "level", "script", "command"}, exclude_defaults=True)
        how = self.settings.model_dump(exclude={"key_variable"}, exclude_defaults=True)
        return json.dumps(who | how, sort_keys=True)


class SeatedPlayer(PlayerConfig):
    faction: str = DEFAULT_FACTION
    system_prompt: str | None = None
    system_prompt_hash: str | None = None


class Limits(Frozen):
    max_ticks: int = 30_000
    max_cost_usd: float | None = None
    max_time_s: float | None = None
    turn_timeout_s: float = 300
    outage_limit_s: float = 600


class RuntimeConfig(Record):
    game_id: str
    started_at: str
    version: str
    """Of decision-ra."""
    engine: EngineInfo
    map: MapInfo
    seed: int
    limits: Limits
    players: dict[Slot, SeatedPlayer]
    prompt_template_hash: str
    video: bool
    host: dict[str, str]

    def setup(self) -> GameSetup:
        sides = {
            slot: Side(name=player.name, faction=player.faction, cpu=player.level)
            for slot, player in self.players.items()
        }
        return GameSetup(map=self.map.name, seed=self.seed, sides=sides)

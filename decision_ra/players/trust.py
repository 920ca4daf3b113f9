"""A folder may come from anyone, so a player that it stores plays only if this user has named it before."""

import json
import shlex

from decision_ra.errors import Refused
from decision_ra.records.config import PlayerConfig
from decision_ra.system.home import allow, is_allowed


def trust(player: PlayerConfig) -> None:
    """For a player that the user has just named."""
    if action := _action(player):
        allow(action)


def is_trusted(player: PlayerConfig) -> bool:
    return (action := _action(player)) is None or is_allowed(action)


def require_trusted(player: PlayerConfig, flag: str) -> None:
    """For a player that comes from a folder. `flag` is the option that names it."""
    if is_trusted(player):
        return
    # The stored spec is free text, and need not say what would run.
    if player.command and not (player.settings.args or player.presets):
        words = ":".join(player.command) if player.traits.in_process else shlex.join(player.command)
        again = f"{flag} {shlex.quote(f'{player.kind}:{words}')}"
    else:
        again = f"{flag} and its --roster"
    refusal = Refused(
        f"The folder stores the player {player.name}, whom you have never named on this install."
    )
    refusal.how_to_resume = f"It would {_action(player)}. If you trust it, name it again with {again}"
    raise refusal


def _action(player: PlayerConfig) -> str | None:
    """What it does with the user's rights or keys, if anything."""
    if player.command:
        verb = "load" if player.traits.in_process else "run"
        action = f"{verb} `{shlex.join(player.command)}` in {player.working_folder().resolve()}"
        action += f" with {json.dumps(player.settings.args, sort_keys=True)}" * bool(player.settings.args)
        return ", and ".join([action, *filter(None, map(_action, player.presets.values()))])
    if player.base_url and player.settings.key_variable:
        return f"send ${player.settings.key_variable} to {player.base_url}"
    return None

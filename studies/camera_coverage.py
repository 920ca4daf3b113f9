"""Measures how much of each game the video's camera shows. It plans the shots, and draws nothing.

    python -m studies.camera_coverage games/g1 games/g2

destroyed  The sum of both players' value_lost in result.json.
in close   The share of it that was lost inside a close shot, in the first frame that shows the loss.
in middle  The same, without a tenth of the frame at each edge.
time close The share of the video that is close shots and pans.
shortest   The shortest shot, without the pan that leads to it.
early      The fights whose first loss was in a close shot for the half second before it too. A fight is
           a chain of losses within 10 s and 15 cells of each other, worth 1,000 or more.
"""

import math
import time
from bisect import bisect_left
from pathlib import Path
from typing import NamedTuple

from decision_ra.engines import load_backend
from decision_ra.engines.tracking import Incident
from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.records.folder import GameFolder
from decision_ra.render.camera import Framings, plan_shots, read_action, viewports
from decision_ra.render.layout import lay_out
from decision_ra.render.options import RenderOptions, parse_size
from studies.command import make_parser, run

FIGHT_TICKS, FIGHT_CELLS, FIGHT_VALUE = 10 * TICKS_PER_SECOND, 15, 1000
HEADINGS = (
    "destroyed",
    "in close",
    "in middle",
    "time close",
    "shots",
    "pans",
    "shortest",
    "early",
    "planning",
)


class Coverage(NamedTuple):
    destroyed: int
    in_close: int
    in_middle: int
    frames: int
    close_frames: int
    shots: int
    pans: int
    fights: int
    early: int
    planning_s: float
    shortest_s: float


def measure(folder: GameFolder, options: RenderOptions) -> Coverage:
    config, result = folder.read_config(), folder.require_result()
    tracking = load_backend(config.engine.name).tracking(folder.replay(config.engine.name))
    area = lay_out(options.size, (config.map.width, config.map.height), camera=True).map.size
    ticks = options.ticks(result.end_tick)
    started = time.process_time()
    action = read_action(tracking)
    shots = plan_shots(action, ticks, options.fps, Framings(action.cells, area, options.size))
    frames = viewports(shots)
    planning_s = time.process_time() - started

    def is_shown(loss: Incident, frames_before: int = 0, margin: float = 0) -> bool:
        last = min(bisect_left(ticks, loss.tick), len(ticks) - 1)
        return all(
            view is not None
            and margin <= (loss.x * view.scale - view.left) / area[0] < 1 - margin
            and margin <= (loss.y * view.scale - view.top) / area[1] < 1 - margin
            for view in frames[max(0, last - frames_before) : last + 1]
        )

    losses = [each for sample in tracking.samples() for each in sample.incidents if each.kind == "loss"]
    first_losses = [
        fight[0] for fight in find_chains(losses) if sum(each.value for each in fight) >= FIGHT_VALUE
    ]
    return Coverage(
        destroyed=sum(player.value_lost for player in result.players.values()),
        in_close=sum(loss.value for loss in losses if is_shown(loss)),
        in_middle=sum(loss.value for loss in losses if is_shown(loss, margin=0.1)),
        frames=len(frames),
        close_frames=len(frames) - frames.count(None),
        shots=len(shots),
        pans=sum(shot.pan_frames > 0 for shot in shots),
        fights=len(first_losses),
        early=sum(is_shown(loss, options.fps // 2) for loss in first_losses),
        planning_s=planning_s,
        shortest_s=min(shot.frames for shot in shots) / options.fps,
    )


def find_chains(losses: list[Incident]) -> list[list[Incident]]:
    chains: list[list[Incident]] = []
    recent: list[tuple[Incident, list[Incident]]] = []
    for loss in losses:
        recent = [each for each in recent if loss.tick - each[0].tick <= FIGHT_TICKS]
        near = (
            chain for other, chain in recent if math.hypot(other.x - loss.x, other.y - loss.y) <= FIGHT_CELLS
        )
        chain = next(near, [])
        if not chain:
            chains.append(chain)
        chain.append(loss)
        recent.append((loss, chain))
    return chains


def show(name: str, found: Coverage) -> None:
    def share(part: int, whole: int) -> str:
        return f"{part / whole:.1%}" if whole else "-"

    cells = (
        f"{found.destroyed:,}",
        share(found.in_close, found.destroyed),
        share(found.in_middle, found.destroyed),
        share(found.close_frames, found.frames),
        found.shots,
        found.pans,
        f"{found.shortest_s:.1f} s",
        f"{found.early}/{found.fights}",
        f"{found.planning_s:.1f} s",
    )
    print(*(f"{cell:>10}" for cell in cells), "", name)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--speed", type=float, default=6)
    parser.add_argument("--size", type=parse_size, default="1920x1080")
    given = parser.parse_args()
    options = RenderOptions(speed=given.speed, size=given.size)
    print(*(f"{heading:>10}" for heading in HEADINGS), " game")
    games = []
    for path in given.folders:
        games.append(measure(GameFolder(path), options))
        show(path.name, games[-1])
    total = Coverage(*map(sum, zip(*games, strict=True)))
    show("all", total._replace(shortest_s=min(game.shortest_s for game in games)))


if __name__ == "__main__":
    run(main)

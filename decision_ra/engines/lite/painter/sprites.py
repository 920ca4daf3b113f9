"""The sprites of units and buildings, each drawn when it is first needed."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from decision_ra.engines.lite.painter.cache import cached_actor, cached_rendering
from decision_ra.engines.lite.painter.canvas import MapCanvas, Sprite
from decision_ra.engines.lite.painter.models.buildings import INDUSTRY, MILITARY, plain_building
from decision_ra.engines.lite.painter.models.infantry import INFANTRY, rifleman
from decision_ra.engines.lite.painter.models.scenery import CHARRED, rubble
from decision_ra.engines.lite.painter.models.solids import Design, Model, placed, repainted, toppled
from decision_ra.engines.lite.painter.models.vehicles import VEHICLES, plain_vehicle
from decision_ra.engines.lite.painter.raycast import TILT, Rendering, render
from decision_ra.engines.lite.replay import Look
from decision_ra.game.base import SIDE_COLORS, Slot

DESIGNS: dict[str, Callable[[], Design]] = {**VEHICLES, **INFANTRY, **INDUSTRY, **MILITARY}

Pose = Literal["body", "turret", "stride", "spent", "crouching", "lying", "rising", "wreck"]
RISE_STEPS = 4


class ActorArt:
    """One type of actor."""

    def __init__(self, type_: str, look: Look, canvas: MapCanvas) -> None:
        self.footprint = look.footprint
        self.is_building = bool(look.footprint)
        self.is_infantry = look.category == "infantry"
        self.design = DESIGNS[type_]() if type_ in DESIGNS else self._plain_design()
        self.facings = 8 if self.is_infantry else 32
        corners = np.concatenate([solid.corners for solid in self.design.body])
        self.top = float(np.min(corners[:, 1] - TILT * corners[:, 2]))
        """Where its picture begins, in cells south of the place where a scene puts it."""

        rows = [y for y, row in enumerate(look.footprint) if "x" in row] or range(len(look.footprint))
        self.width = len(look.footprint[0]) if self.is_building else 0.35 if self.is_infantry else 1.0
        self.middle = (self.width / 2, (rows[0] + rows[-1] + 1) / 2) if self.is_building else (0, 0)
        """From the place where a scene puts it."""
        self.reach = self.width / 2 + 3.5 if self.is_building else 2 * self.width + 0.5
        """From its middle, with its shadow and its smoke."""
        self.front = max((y + 0.5 for y, row in enumerate(look.footprint) if set(row) == {"x"}), default=0)
        """A unit further south than this is drawn in front of it."""

        self._canvas = canvas

    def sprite(
        self, owner: Slot, pose: Pose, facing: int = 0, step: int = 0, brightness: float = 1
    ) -> Sprite:
        """At the canvas's scale."""
        return self._sprite(owner, pose, facing, step, brightness, self._canvas.scale)

    def facing_step(self, degrees: float) -> int:
        return round(degrees * self.facings / 360) % self.facings

    def _plain_design(self) -> Design:
        if self.is_building:
            return plain_building(self.footprint)
        return rifleman() if self.is_infantry else plain_vehicle()

    @cached_actor
    def _sprite(
        self, owner: Slot, pose: Pose, facing: int, step: int, brightness: float, scale: float
    ) -> Sprite:
        return self._rendering(pose, facing, step, scale).sprite(SIDE_COLORS[owner], brightness)

    @cached_rendering
    def _rendering(self, pose: Pose, facing: int, step: int, scale: float) -> Rendering:
        model = placed(self._model(pose, step), degrees=facing * 360 / self.facings)
        if pose == "turret":
            mount = min(float(solid.corners[:, 2].min()) for solid in model)
            return render(model, scale, floor=mount * (0.6 if self.is_building else 1), outline=0.55)
        return render(model, scale, outline=0.45 if self.is_building or pose == "wreck" else 0.8)

    def _model(self, pose: Pose, step: int) -> Model:
        design = self.design
        match pose:
            case "body":
                return design.body
            case "turret":
                return design.turret
            case "stride":
                return design.strides[step]
            case "spent":
                return design.spent
            case "crouching":
                return placed(design.body, size=(1, 1.1, 0.7))
            case "lying":
                return toppled(design.body)
            case "rising":
                return placed(design.body, size=(1, 1, (step + 0.5) / RISE_STEPS))
            case "wreck" if self.is_building:
                return rubble(np.random.default_rng(0), self.footprint)
            case "wreck":
                hull, turret = design.spent or design.body, placed(design.turret, (0.1, 0.1, 0), 50)
                return placed(
                    repainted(hull, CHARRED[1]) + repainted(turret, CHARRED[0]), size=(0.9, 0.9, 0.7)
                )


class SpriteCache(dict[str, ActorArt]):
    def __init__(self, looks: dict[str, Look], canvas: MapCanvas) -> None:
        self._looks = looks
        self._canvas = canvas

    def __missing__(self, type_: str) -> ActorArt:
        look = self._looks.get(type_) or Look(name=type_, category="other")
        self[type_] = ActorArt(type_, look, self._canvas)
        return self[type_]

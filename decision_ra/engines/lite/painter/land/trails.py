"""Dirt trails from the bases to the mines. They are only for the eye."""

import heapq
import math
from itertools import product

import numpy as np
import pygame

from decision_ra.engines.lite.painter.pixels import Field, blur
from decision_ra.game.base import Cell

_DETAIL = 4
"""Points a cell."""


def trail_map(effort: Field, starts: list[Cell], mines: list[Cell]) -> Field:
    """1 on a trail and 0 off it. `effort` is that of crossing each cell, and infinite where none can."""
    came_from = _easiest_ways(effort, starts)
    drawing = pygame.Surface((effort.shape[1] * _DETAIL, effort.shape[0] * _DETAIL), depth=32)
    for mine in mines:
        way = [mine]
        while way[-1] in came_from:
            way.append(came_from[way[-1]])
        points = np.array(way) + 0.5
        for _ in range(5):
            points[1:-1] = (points[:-2] + points[1:-1] + points[2:]) / 3
        if len(way) > 1:
            pygame.draw.lines(drawing, "white", False, (points * _DETAIL).tolist(), _DETAIL)
    return blur(pygame.surfarray.array_red(drawing).T.astype(np.float32) / 255, 2)


def _easiest_ways(effort: Field, starts: list[Cell]) -> dict[Cell, Cell]:
    """For each cell, the one before it on the way from the nearest start."""
    efforts = {(x, y): cost for y, row in enumerate(effort.tolist()) for x, cost in enumerate(row)}
    best = dict.fromkeys(starts, 0.0)
    came_from: dict[Cell, Cell] = {}
    frontier = sorted((0.0, start) for start in starts)
    while frontier:
        spent, (x, y) = heapq.heappop(frontier)
        for east, south in product((-1, 0, 1), repeat=2) if spent == best[x, y] else ():
            cell = (x + east, y + south)
            total = spent + efforts.get(cell, math.inf) * math.hypot(east, south)
            if total < best.get(cell, math.inf):
                best[cell], came_from[cell] = total, (x, y)
                heapq.heappush(frontier, (total, cell))
    return came_from

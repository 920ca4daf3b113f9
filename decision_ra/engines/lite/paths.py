"""Path-finding: waves spread from the goal over whole sets of cells at once, only as far as is needed."""

from bisect import bisect_left

from decision_ra.engines.lite.grid import AROUND, WIDTH, Point, grown, middle, nearest, squared

STRAIGHT, DIAGONAL = 2, 3
"""What a step costs."""
_FIELDS_KEPT = 48
_LONGEST_DETOUR = 7
_CENTRE = WIDTH + 1
_SURROUNDINGS = (2 << 2 * _CENTRE) - 1


class FlowField:
    """The way to a goal from every cell of a region."""

    def __init__(self, goal: int, region: int, hand: int) -> None:
        """A goal outside the region is replaced by the cells nearest to it."""
        first, last = middle((goal & -goal).bit_length() - 1), middle(goal.bit_length() - 1)
        self._towards = ((first[0] + last[0]) // 2, (first[1] + last[1]) // 2)
        while not goal & region:
            goal = grown(goal)
        self._region = region
        self._hand = hand
        self._within = [goal & region] * STRAIGHT
        self._steps: dict[int, tuple[int, list[int]]] = {}

    def steps(self, cell: int) -> tuple[int, list[int]]:
        """The distance from a cell, and its neighbours that are nearer, the best first."""
        if (found := self._steps.get(cell)) is None:
            found = self._steps[cell] = self._find_steps(cell)
        return found

    def detour(self, cell: int, crowd: int) -> list[int]:
        """A short way round the crowd to some nearer cell, last step first. Empty if there is none."""
        nearer = self._within[self.steps(cell)[0] - 1]
        free = self._region & ~crowd
        waves = [1 << cell]
        while not (wave := grown(waves[-1]) & free) & nearer:
            if wave == waves[-1] or len(waves) == _LONGEST_DETOUR:
                return []
            waves.append(wave)
        way = [nearest(wave & nearer, self._towards, self._hand)]
        for wave in waves[:0:-1]:
            way.append(next(way[-1] + step for step in AROUND[self._hand] if wave >> way[-1] + step & 1))
        return way

    def _find_steps(self, cell: int) -> tuple[int, list[int]]:
        within, bit = self._within, 1 << cell
        while not within[-1] & bit:
            self._spread()
        distance = bisect_left(within, bit, key=bit.__and__)
        if not distance:
            return 0, []
        # Only the cell's surroundings are cut out, since small numbers are quicker.
        corner, ranked = cell - _CENTRE, []
        nearer = within[distance - 1] >> corner & _SURROUNDINGS
        for order, step in enumerate(AROUND[self._hand]):
            if nearer >> _CENTRE + step & 1:
                left = distance - (STRAIGHT if order < 4 else DIAGONAL)
                longer = left < 0 or not within[left] >> cell + step & 1
                ranked.append((longer, squared(middle(cell + step), self._towards), order, cell + step))
        ranked.sort()
        return distance, [choice[-1] for choice in ranked]

    def _spread(self) -> None:
        within = self._within
        near = within[-STRAIGHT]
        upright = near
        if len(within) >= DIAGONAL:
            far = within[-DIAGONAL]
            upright |= far << 1 | far >> 1
        reached = within[-1] | near << 1 | near >> 1 | upright << WIDTH | upright >> WIDTH
        within.append(reached & self._region)


class Routes:
    """The ways over the ground as one side knows it, so that no path reveals an unseen building."""

    def __init__(self, ground: int, hand: int) -> None:
        self.ground = ground
        self._hand = hand
        self._regions: list[int] = []
        self._fields: dict[tuple[int, int], FlowField] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """All the rest is a cache."""
        return Routes, (self.ground, self._hand)

    def field(self, cell: int, goal: int) -> FlowField:
        """`goal` is a rectangle of cells."""
        key = (goal, self._region_number(cell))
        field = self._fields.get(key)
        if field is None:
            if len(self._fields) == _FIELDS_KEPT:
                del self._fields[next(iter(self._fields))]
            field = self._fields[key] = FlowField(goal, self._regions[key[1]], self._hand)
        return field

    def closest(self, cell: int, wanted: int, near: Point) -> int | None:
        """Of the wanted cells that are the fewest steps away, the one nearest to `near`."""
        wanted &= self.region(cell)
        if not wanted:
            return None
        wave = 1 << cell
        while not wave & wanted:
            wave = grown(wave) & self.ground
        return nearest(wave & wanted, near, self._hand)

    def region(self, cell: int) -> int:
        """All that can be reached from a cell."""
        return self._regions[self._region_number(cell)]

    def _region_number(self, cell: int) -> int:
        bit = 1 << cell
        for number, region in enumerate(self._regions):
            if region & bit:
                return number
        before, region = 0, bit
        while region != before:
            before, region = region, region | grown(region) & self.ground
        self._regions.append(region)
        return len(self._regions) - 1

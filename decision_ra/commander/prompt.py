"""The system prompt, rendered from the Guide."""

from decision_ra.commander import schema
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Guide, Item, MapOverview, OreField, Product, TargetClass, TerrainGrid
from decision_ra.game.base import TICKS_PER_SECOND, TICKS_PER_TURN, Cell, clock
from decision_ra.records.kinds import TRAITS, Traits

CELLS_PER_LABEL = 20
PLAIN_SIGHT = 5
"""A building that sees no further is listed without its sight."""
_GROUND_TARGETS: tuple[TargetClass, ...] = ("infantry", "light", "heavy", "building")

_RULES = """\
You command {faction}{enemy} in a game of Command & Conquer: Red Alert. Every {turn} game-seconds the game \
stops, you get a briefing and you reply with commands. Thinking costs no game time. You remember nothing \
between turns except your `notes`.

# Winning
- A side loses when it has no building and no MCV left. Defences, walls and silos do not count.
- At {limit} on the clock the higher score wins. Score is the cost of all you own plus the cost of all \
enemy things you destroyed. Unspent credits do not count.

# How the game works
- You start with an MCV and {credits} credits. Deploy it, then build power, a refinery and production.
- Harvesters gather ore by themselves; more harvesters and refineries earn more. Ore beyond your storage \
is lost. Fields run out, and regrow slowly only around ore mines.
- Each queue makes one item at a time, and all run at once. Items are paid for as they progress, so queues \
share your income and stall at 0 credits. A second barracks or factory speeds up its queue.
- When more power is drained than provided, production is much slower and what `needs power` stops.
- Finished buildings are placed for you next to your base: refineries by the ore, defences towards the \
enemy, or as near as possible to your x, y. To expand far away, deploy another MCV.
- An item whose prerequisites are only ordered is held and starts by itself, so one reply can hold a whole \
opening. Do not order again what is under QUEUES.
- Orders last until done or replaced. Units fire on enemy units in range by themselves, and on unarmed \
buildings only under `attack`, `attack_move` or the stance attack_anything, which also makes them chase. \
Shells, and `area damage` most of all, also hurt your own units nearby.
- With `repeat` and `rally` to a group, your army grows and follows its order without you. With nothing to \
decide, `wait`: your next briefing tells all that happened.
- Each side sees only what is in sight of its units and buildings, and fires only at that. Some ranges \
exceed sight, even e1's, so scout ahead: your units can be shot by enemies they do not see.
- Enemy units are remembered for a minute, and buildings as last seen, even if destroyed since.

# Your reply
One JSON object and nothing else:
{{"thoughts": "why, briefly", "notes": "your plan, shown back to you next turn", "commands": [
  {{"type": "deploy", "units": ["mcv"]}},
  {{"type": "build", "item": "powr"}},
  {{"type": "train", "item": "e1", "count": 5}},
  {{"type": "attack_move", "units": ["army"], "x": 60, "y": 20}},
  {{"type": "attack", "units": ["7", "9"], "target": 1004}}]}}
That shows the form only. Commands run in order, and a refusal stops no other. Unused fields \
may be left out, null or []. Null notes keep the old ones. Limits: {commands} \
commands, {notes} characters of notes, a count of {train} to train or {build} to build, \
{queue} items in a queue.

Commands, with their fields ([optional]):
{forms}

- `units` lists ids ("7", "7-12"), types ("e1": all of them), labels in this briefing ("F2"), group names, \
"army" (all fighting units), or its "idle", "infantry" or "vehicles".
- `item` is an id or a name from the lists below. `target` is an id from the briefing.
- In a briefing, `#7-9,12` are ids and a percentage is health, if below 100. Own ids start at 1, others at \
1001.
- `"queued": true` makes an order follow the units' earlier orders.
- `"together": true` makes ground units wait for the slowest. Without it, a mixed army arrives in pieces.
- `"repeat": true` keeps training the item until you `cancel` it. Repeats share a queue in the ratio of \
their counts, and take credits from your other queues.
"""
_AIRCRAFT = (
    "Aircraft fly over anything, and only `air` weapons hit them in flight. They hold fire unless told to "
    "attack. `load` is the damage of all their ammunition. Once empty, they fly home, rearm and wait if the "
    "order was `attack`; otherwise `enter` their building to rearm."
)


def system_prompt(guide: Guide, player: Traits = TRAITS["openrouter"]) -> str:
    rules = _RULES.format(
        faction=guide.faction,
        enemy=f" against {guide.enemy_faction}" if guide.enemy_faction else "",
        turn=TICKS_PER_TURN // TICKS_PER_SECOND,
        limit=clock(guide.max_ticks),
        credits=guide.starting_credits,
        commands=schema.MAX_COMMANDS,
        notes=schema.MAX_NOTES,
        train=schema.MAX_TRAIN_COUNT,
        build=schema.MAX_BUILD_COUNT,
        queue=schema.MAX_QUEUE_LENGTH,
        forms="\n".join(f"- {name}: {_command_form(name, guide)}" for name in guide.commands),
    )
    sections = [_map_lines(guide), _product_lines(guide), _foreign_lines(guide), _power_lines(guide)]
    return "\n".join([rules, *("\n".join(lines) + "\n" for lines in sections if lines)])


def _command_form(name: str, guide: Guide) -> str:
    switchable = [item for item, product in guide.products.items() if product.can_power_down]
    return schema.COMMAND_FORMS[name] + (f". Only {'/'.join(switchable)}" if name == "power_down" else "")


def _cells(cells: tuple[Cell, ...]) -> str:
    return " ".join(map(cell_text, cells))


def _map_lines(guide: Guide) -> list[str]:
    world = guide.map
    lines = [
        f"# The map: {world.name}",
        f"Cells are (x,y), from {cell_text(world.top_left)} in the north-west "
        f"to {cell_text(world.bottom_right)}. "
        f"You start at {cell_text(world.start)} and the enemy at {cell_text(world.enemy_start)}.",
        *(_grid_lines(world.grid) if world.grid else ()),
        *_route_lines(world),
        "Ore fields (with the distance by land from you/the enemy): "
        + "; ".join(map(_ore_text, world.ore_fields)),
    ]
    if world.neutral_buildings:
        lines.append("Neutral buildings, which an engineer can `capture`:")
    for item, cells in world.neutral_buildings.items():
        kind = guide.products.get(item) or guide.foreign[item]
        lines.append(f"- {item} ({kind.name}) at {_cells(cells)}: {kind.role}")
    if unusable := [item for item, p in guide.products.items() if not p.in_play and p.category == "building"]:
        lines.append(f"No water has room for a {' or '.join(unusable)}, so there are no ships.")
    return lines


def _grid_lines(grid: TerrainGrid) -> list[str]:
    """In groups of a few marks under a label each, since a model cannot count along a long row."""
    (left, top), group = grid.corner, CELLS_PER_LABEL // grid.step
    starts = range(0, len(grid.rows[0]), group)
    labels = " ".join(f"{left + start * grid.step:<{group}}" for start in starts)
    return [
        f"Each mark is {grid.step} by {grid.step} cells: . land, # cliff or forest, ~ water, $ ore, Y you, "
        "E the enemy. A row starts with its y, and above each group is the x of its first mark.",
        f"y\\x {labels.rstrip()}",
        *(
            f"{top + number * grid.step:<3} " + " ".join(row[start : start + group] for start in starts)
            for number, row in enumerate(grid.rows)
        ),
    ]


def _route_lines(world: MapOverview) -> list[str]:
    if not world.route:
        return ["There is no way by land between the starts."]
    chokepoints = ", ".join(f"{cell_text(choke.cell)} {choke.width} wide" for choke in world.chokepoints)
    return [
        f"The main way to the enemy, {world.route_length} cells: {_cells(world.route)}",
        *(f"Another way, {route.length} cells: {_cells(route.points)}" for route in world.other_routes),
        f"Chokepoints: {chokepoints or 'none'}.",
    ]


def _ore_text(field: OreField) -> str:
    ways = "/".join("no way" if way is None else str(way) for way in (field.from_you, field.from_enemy))
    mines = {0: "no mine", 1: "1 mine"}.get(field.mines, f"{field.mines} mines")
    return f"{cell_text(field.cell)} {field.size} cells, {ways}, {mines}"


def _product_lines(guide: Guide) -> list[str]:
    lines = [
        "# What you can make",
        "Speed is in cells a second; sight and range are in cells. Buildings see 4 or 5 unless stated. "
        "`dps` is damage a second to infantry/light/heavy armour/buildings, and `air` to aircraft. "
        "`counters` are your units that beat it for the same money.",
    ]
    products = [product for product in guide.products.values() if product.in_play]
    for queue in dict.fromkeys(product.queue for product in products):
        made = [product for product in products if product.queue == queue]
        shared = [need for need in made[0].needs if all(need in product.needs for product in made)]
        lines.append(f"## The {queue} queue" + (f" (all need {_needs(shared)})" if shared else ""))
        if queue == "aircraft":
            lines.append(_AIRCRAFT)
        lines += [_item_line(product, _terms(product, shared)) for product in made]
    return lines


def _foreign_lines(guide: Guide) -> list[str]:
    """Neutral buildings, which cost nothing, are told with the map."""
    items = [item for item in guide.foreign.values() if item.in_play and item.cost]
    lines = ["# Other things you may meet", *(_item_line(item, [item.category]) for item in items)]
    if any(item.category in ("infantry", "vehicle") for item in items):
        lines.append("A captured building makes the items of the faction that built it.")
    return [*lines, "Any type not listed is a land mine, scenery or a support power's plane."]


def _power_lines(guide: Guide) -> list[str]:
    lines = [
        f"- {power.id} ({'enemy ' * power.enemy_only}{power.building}, {power.charge_seconds}s): "
        + power.effect
        for power in guide.support_powers
    ]
    return ["# Support powers (building, time to charge)", *lines] if lines else []


def _needs(needs: list[tuple[str, ...]]) -> str:
    return " + ".join("/".join(choices) for choices in needs)


def _terms(product: Product, shared: list[tuple[str, ...]]) -> list[str]:
    terms = [f"{product.build_seconds}s"]
    if product.power:
        terms.append(f"power {product.power:+}")
    if product.limit:
        terms.append(f"at most {product.limit}")
    if needs := [need for need in product.needs if need not in shared]:
        terms.append(f"needs {_needs(needs)}")
    return terms


def _damage_text(label: str, damage: dict[TargetClass, int]) -> str:
    parts = [label]
    if damage.keys() - {"air"}:
        parts.append("/".join(str(damage.get(target, 0)) for target in _GROUND_TARGETS))
    if "air" in damage:
        parts.append(f"air {damage['air']}")
    return " ".join(parts)


def _item_line(item: Item, terms: list[str]) -> str:
    figures = [f"hp {item.health} {item.armor}".removesuffix(" none")]
    if item.speed:
        figures.append(f"speed {item.speed:g}")
    if item.speed or item.sight > PLAIN_SIGHT:
        figures.append(f"sight {item.sight:g}")
    if item.range:
        figures.append("range " + f"{item.min_range:g}-" * (item.min_range >= 2) + f"{item.range:g}")
    if item.rearm_seconds:
        figures += [_damage_text("load", item.damage_per_attack), f"rearms in {item.rearm_seconds}s"]
    elif item.damage_per_attack:
        figures.append(_damage_text("damage", item.damage_per_attack))
    elif item.damage:
        figures.append(_damage_text("dps", item.damage))
    parts = [", ".join([f"${item.cost}", *terms]), item.role, ", ".join(figures)]
    if item.countered_by:
        parts.append("counters: " + " ".join(item.countered_by))
    return f"- {item.id} ({item.name}): " + " | ".join(parts)

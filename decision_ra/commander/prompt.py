"""The system prompt, rendered from the Guide."""

import re

from decision_ra.commander import schema
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Guide, Item, MapOverview, OreField, Product, TargetClass, TerrainGrid
from decision_ra.errors import Refused
from decision_ra.game.base import TICKS_PER_SECOND, TICKS_PER_TURN, Cell, clock
from decision_ra.records.config import ModelSettings
from decision_ra.records.kinds import TRAITS, Memory, ReplyForm, Traits
from decision_ra.system.text import one_line

CELLS_PER_LABEL = 20
PARTS = ("intro", "memory", "rules", "reply", "map", "units")
"""In our order. A user's template places them as {{rules}}."""

_PLACEHOLDER = re.compile(r"\{\{\s*(\w[\w .-]{0,80}?)\s*\}\}")
_SINGLE_BRACES = re.compile(rf"(?<!\{{)\{{({'|'.join(PARTS)})\}}")
_DEFAULTS = ModelSettings()

_OPENING = """\
You command {faction}{enemy} in Command & Conquer: Red Alert. Every {turn} game-seconds the game stops for \
your briefing and commands. Thinking costs no game time."""

_MEMORY: dict[Memory, str] = {
    "notes": "You remember nothing between turns except your `notes`, which each briefing shows.",
    "conversation": "This conversation is your memory. When it grows long it starts afresh, with only your "
    "`notes`, which each briefing shows. You are told one turn before.",
    "own": "Each briefing shows your `notes`. All else is forgotten unless you keep your own memory.",
    "chat": "This chat is your memory. In case it is cut, each briefing shows your `notes`.",
}

_WINNING = """\
# Winning
- A side with no building and no MCV loses. Defences, walls and silos do not count.
- At {limit} the higher score wins: the cost of all you own (not credits) and all you destroyed. Briefings \
count only kills you saw; the referee counts all."""

_HANDICAPS = """\
- Handicaps: yours {own}%, the enemy's {enemy}%. Each takes that much off hp and damage and adds it to \
build times. All figures below count them"""

_RULES = """\
# Rules
- You start with an MCV and ${credits}. Deploy it, then build power, a refinery and production.
- Harvesters work by themselves. {cells}Ore beyond storage is lost. It regrows slowly, only at ore mines.
- Each queue makes one item at a time, paid as it progresses: queues share your income and stall at $0. A \
second barracks or factory speeds its queue.
- Low power slows production greatly and stops what `needs power`.
- Buildings are placed for you: refineries by ore, defences towards the enemy, or near your x, y. To expand \
far, deploy another MCV.
- An item whose prerequisites are only ordered starts later by itself, so one reply can hold an opening. \
Do not order again what is under QUEUES.
- Orders last until done or replaced. Units fire on enemies in range, but on unarmed buildings only under \
attack, attack_move or the stance attack_anything, which also chases. Shells and splash also hurt your own \
units. Tanks and harvesters crush soldiers.
- Units fire only at what their side sees, and range often exceeds sight: lead with vehicles. Enemy units \
are remembered for a minute, and buildings as last seen."""

_REPLY: dict[ReplyForm, str] = {
    "json": "Reply with one JSON object and nothing else, of this form:",
    "tool": "Until the game ends, call `act` with `turn` and arguments of this form:",
}

_COMMANDS = """\
{{"thoughts": "why, briefly", "notes": "your plan", "commands": [{{"type": "deploy", "units": ["mcv"]}}, \
{{"type": "train", "item": "e1", "count": 5}}, {{"type": "move", "units": ["army"], "x": 60, "y": 20}}, \
{{"type": "attack", "units": ["7", "9"], "target": "1004"}}]}}
Commands run in order; a refusal stops no other. Omit unused fields or make them null. Null notes keep \
the old. Limits: {commands} commands, {notes} characters of notes, count {train} to train or {build} to \
build, {queue} in a queue.

Types and fields ([optional]):
{forms}

- units: ids ("7", "7-12"), types ("e1"), this briefing's labels ("F2"), groups, "army" (all fighters), or \
its "idle", "infantry" or "vehicles".
- target: an id. `attack` also takes a type ("v2rl"): each unit chases the nearest, then the next, while \
one is within 15.
- "queued": true follows earlier orders.
- "together": true: ground units take one route and wait for the slowest, artillery behind. Otherwise they \
split up.
- "retreat_below": 50: they fall back to base once their value (cost times health) is under 50% of that at \
the order.
- "repeat": true trains until you `cancel`. Repeats share a queue in the ratio of their counts.
- With `repeat` and `rally` to a group, it grows by itself. New units for a distant group gather \
before they walk out.
- In briefings, #7-9,12 are ids (yours from 1, others from 1001) and a percentage is health."""

_LEGEND = """\
# What you can make
id name|cost, build time, needs|hp (k=1000), armour|v: cells a second, s: sight, r: range|dps|volley/reload|\
notes
dps is damage a second to one soldier at a time/light armour/heavy armour/buildings. The volley is at the \
best of these. `splash 5`: a volley takes 5 soldiers' worth of hp from a packed crowd. `counter`: your units \
that beat it at equal cost. Buildings see 4-5 unless stated."""

_AIRCRAFT = """\
Only `air` weapons hit them in flight. They hold fire unless told to attack. Planes overshoot their target \
by several cells. `load` is the damage of all their ammunition. Empty, they rearm and wait if the order was \
`attack`; otherwise `enter` their building. A downed one's pilot may survive as an e1."""

_PLAIN_SIGHT = 5
"""A building that sees no further is listed without its sight."""
_GROUND_TARGETS: tuple[TargetClass, ...] = ("infantry", "light", "heavy", "building")
_FOREIGN_GROUPS = {
    "building": "Buildings",
    "defense": "Buildings",
    "wall": "Buildings",
    "aircraft": "Aircraft",
    "ship": "Ships",
}


def system_prompt(
    guide: Guide, player: Traits = TRAITS["openrouter"], settings: ModelSettings = _DEFAULTS
) -> str:
    parts = _parts(guide, "conversation" if settings.memory_tokens else player.memory, player.reply_form)
    if settings.system_prompt:
        prompt = _PLACEHOLDER.sub(lambda found: parts.get(found[1].lower(), ""), settings.system_prompt)
    else:
        prompt = "\n\n".join(parts.values()) + "\n"
    return with_addition(prompt, settings)


def with_addition(prompt: str, settings: ModelSettings) -> str:
    return f"{prompt}\n\n{settings.prompt}" if settings.prompt else prompt


def check_template(template: str, where: str) -> None:
    hint = f"The placeholders are {', '.join('{{' + part + '}}' for part in PARTS)}."
    for found in _PLACEHOLDER.finditer(template):
        if found[1].lower() not in PARTS:
            raise Refused(f"{where} has the unknown placeholder {one_line(found[0], 60)}.", hint=hint)
    if single := _SINGLE_BRACES.search(template):
        raise Refused(f"{where} has {single[0]} in single braces, so it would not be filled in.", hint=hint)


def _parts(guide: Guide, memory: Memory, reply_form: ReplyForm) -> dict[str, str]:
    opening = _OPENING.format(
        faction=guide.faction,
        enemy=f" against {guide.enemy_faction}" if guide.enemy_faction else "",
        turn=TICKS_PER_TURN // TICKS_PER_SECOND,
    )
    winning = [_WINNING.format(limit=clock(guide.max_ticks)), *_handicap_lines(guide)]
    parts = (
        [[opening]],
        [[_MEMORY[memory]]],
        [winning, [_RULES.format(credits=guide.starting_credits, cells=_cell_worth(guide))]],
        [["# Commands", _REPLY[reply_form], _commands(guide, reply_form)]],
        [_map_lines(guide)],
        [_product_lines(guide), _foreign_lines(guide), _power_lines(guide)],
    )
    texts = ("\n\n".join("\n".join(lines) for lines in sections if lines) for sections in parts)
    return dict(zip(PARTS, texts, strict=True))


def command_forms(reply_form: ReplyForm) -> dict[str, str]:
    """A tool's call has no text around it in which a surrender could be only quoted."""
    return schema.COMMAND_FORMS | ({"surrender": "give up, and lose"} if reply_form == "tool" else {})


def _handicap_lines(guide: Guide) -> list[str]:
    own, enemy = guide.handicap, guide.enemy_handicap
    if not own and not enemy:
        return []
    ratio = f"; the enemy's copies of your types have {(100 - enemy) / (100 - own):.3g}x your hp and damage"
    return [_HANDICAPS.format(own=own, enemy=enemy) + ratio * (own != enemy) + "."]


def _cell_worth(guide: Guide) -> str:
    worth = ", ".join(f"${credits} of {sort}" for sort, credits in guide.cell_credits.items())
    return f"A full cell holds {worth}; fields start 50-80% full. " if worth else ""


def _commands(guide: Guide, reply_form: ReplyForm) -> str:
    forms = command_forms(reply_form)
    switchable = [item for item, product in guide.products.items() if product.can_power_down]
    forms["power_down"] += f". Only {'/'.join(switchable)}"
    return _COMMANDS.format(
        commands=schema.MAX_COMMANDS,
        notes=schema.MAX_NOTES,
        train=schema.MAX_TRAIN_COUNT,
        build=schema.MAX_BUILD_COUNT,
        queue=schema.MAX_QUEUE_LENGTH,
        forms="\n".join(f"{name}: {forms[name]}" for name in guide.commands),
    )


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
        "Ore fields (cells, distance by land from you/the enemy, mines): "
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
        f"A mark is {grid.step}x{grid.step} cells: . land, # blocked, ~ water, $ ore, Y you, E enemy. "
        "Above each group is its first x.",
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
    ways = "/".join("-" if way is None else str(way) for way in (field.from_you, field.from_enemy))
    return f"{cell_text(field.cell)} {field.size}, {ways}, {field.mines}"


def _product_lines(guide: Guide) -> list[str]:
    lines = [_LEGEND]
    products = [product for product in guide.products.values() if product.in_play and not product.decoy]
    for queue in dict.fromkeys(product.queue for product in products):
        made = [product for product in products if product.queue == queue]
        shared = [need for need in made[0].needs if all(need in product.needs for product in made)]
        lines.append(f"## {queue} queue" + (f" (all need {_needs(shared)})" if shared else ""))
        if queue == "aircraft":
            lines.append(_AIRCRAFT)
        lines += [_product_line(product, shared) for product in made]
    if decoys := [item for item, product in guide.products.items() if product.in_play and product.decoy]:
        lines.append(f"Cheap decoys of buildings, which do nothing: {' '.join(decoys)}")
    return lines


def _foreign_lines(guide: Guide) -> list[str]:
    """Neutral buildings, which cost nothing, are told with the map."""
    groups: dict[str, list[str]] = {}
    for item in guide.foreign.values():
        if item.in_play and item.cost:
            line = _item_line(item, [], [], item.countered_by)
            groups.setdefault(_FOREIGN_GROUPS.get(item.category, "Land units"), []).append(line)
    lines = ["# Other things you may meet"]
    for group, items in groups.items():
        lines += [f"## {group}", *items] if len(groups) > 1 else items
    if "Land units" in groups:
        lines.append("A captured building makes its builder's items.")
    return [*lines, "Other types are mines, scenery or a support power's plane."]


def _power_lines(guide: Guide) -> list[str]:
    lines = [
        f"{power.id} ({'enemy ' * power.enemy_only}{power.building}, {power.charge_seconds}s): "
        + power.effect
        for power in guide.support_powers
    ]
    return ["# Support powers (building, charge time, paused on low power)", *lines] if lines else []


def _needs(needs: list[tuple[str, ...]]) -> str:
    return "+".join("/".join(choices) for choices in needs)


def _product_line(product: Product, shared: list[tuple[str, ...]]) -> str:
    terms = [f"{product.build_seconds}s", _needs([need for need in product.needs if need not in shared])]
    notes = [
        f"power {product.power:+}" * bool(product.power),
        f"at most {product.limit}" * bool(product.limit),
    ]
    return _item_line(product, terms, notes, product.countered_by if product.enemy_has else ())


def _amount(number: int) -> str:
    return f"{number / 1000:.3g}k" if number >= 10_000 or (number and not number % 1000) else str(number)


def _damage_text(damage: dict[TargetClass, int]) -> str:
    ground = "/".join(_amount(damage.get(target, 0)) for target in _GROUND_TARGETS)
    return _joined(
        " ",
        ground * bool(damage.keys() - {"air"}),
        f"air {_amount(damage['air'])}" if "air" in damage else "",
    )


def _weapon_fields(item: Item) -> list[str]:
    if item.rearm_seconds:
        return [f"load {_damage_text(item.damage_per_attack)}", f"rearms in {item.rearm_seconds}s"]
    if item.damage_per_attack:
        return [f"once {_damage_text(item.damage_per_attack)}"]
    if not item.damage:
        return []
    splash = f" splash {item.splash:.0f}" if item.splash else ""
    shot = int(float(f"{item.damage_per_shot:.2g}"))
    return [_damage_text(item.damage), f"{_amount(shot)}/{item.reload_seconds:g}s{splash}"]


def _item_line(item: Item, terms: list[str], notes: list[str], counters: tuple[str, ...]) -> str:
    plain_armor = item.armor == "none" or (item.armor == "wood" and not item.speed)
    least = f"{item.min_range:g}-" * (item.min_range >= 2)
    return _joined(
        "|",
        f"{item.id} {item.name}",
        _joined(" ", f"${item.cost}", *terms),
        _joined(" ", _amount(item.health), "" if plain_armor else item.armor),
        _joined(
            " ",
            f"v{item.speed:g}" * bool(item.speed),
            f"s{item.sight:g}" * bool(item.speed or item.sight > _PLAIN_SIGHT),
            f"r{least}{item.range:g}" * bool(item.range),
        ),
        *_weapon_fields(item),
        _joined("; ", *notes, *item.remarks, f"counter {' '.join(counters)}" * bool(counters)),
    )


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))

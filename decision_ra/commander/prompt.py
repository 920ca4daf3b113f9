"""The system prompt, rendered from the Guide."""

from decision_ra.commander import schema
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Guide, Item, MapOverview, OreField, Product
from decision_ra.game.base import TICKS_PER_SECOND, TICKS_PER_TURN, clock

_RULES = """\
You command {faction} in a 1v1 game of Command & Conquer: Red Alert. Every {turn} game-seconds the game \
stops, you get a briefing and you reply with commands. Thinking costs no game time. You remember nothing \
between turns except your `notes`.

# Winning
- A side loses when it has no building and no MCV left. Defences, walls and silos do not count.
- At {limit} on the clock the higher score wins. Score is the cost of all you own plus the cost of all \
enemy things you destroyed. Unspent credits do not count.

# How the game works
- You start with an MCV and {credits} credits. Deploy it, then build power, a refinery and production.
- Harvesters earn all income by themselves. Each refinery comes with one; more harvesters and refineries \
earn more. Ore beyond your storage is lost. Fields run out and regrow slowly.
- Each queue (building, defense, infantry, vehicle, ...) makes one item at a time, and all run at once. \
Items are paid for as they progress, so all queues share your income and stall at 0 credits. A second \
barracks or factory speeds up its queue.
- When power drained exceeds power provided, production is much slower and powered defences stop.
- Finished buildings are placed for you, next to your base: refineries by the ore, defences towards the \
enemy. Give x, y to get the nearest legal spot to that place. To expand far away, deploy another MCV.
- You may order an item whose prerequisites are only ordered so far: it is held, and starts by itself. So \
one reply can hold a whole opening. Never repeat an order that is already under QUEUES.
- Orders last until they are done or replaced. Units fire on enemy units in range by themselves, and on \
ordinary buildings only under `attack`, `attack_move` or the stance attack_anything, which also makes them \
chase. New units wait at their building's rally point until you send them on.
- Units travel at their own speeds, so a mixed army arrives in pieces unless you gather it on the way.
- Fog of war: you see only what is near your units and buildings. Enemy buildings are remembered as last \
seen, and enemy units for a minute.

# Your reply
One JSON object and nothing else:
{{"thoughts": "why, briefly", "notes": "your plan, shown back to you next turn", "commands": [
  {{"type": "deploy", "units": ["mcv"]}},
  {{"type": "build", "item": "powr"}},
  {{"type": "train", "item": "e1", "count": 5}},
  {{"type": "attack_move", "units": ["army"], "x": 60, "y": 20}},
  {{"type": "attack", "units": ["7", "9"], "target": 1004}}]}}
That shows the form only. Commands run in order, and a refused one does not affect the others. Leave out, or \
set to null or [], the fields that a command does not use. Null notes keep the old ones. Limits: {commands} \
commands, {notes} characters of notes, a count of {train} to train or {build} to build, \
{queue} items in a queue.

Commands, with their fields ([optional]):
{forms}

- `units` is a list of any of these: an id ("7"); a range of ids ("7-12"); a type ("e1": all of \
them); a force's label in this briefing ("F2"); a group's name; "army" (all fighting units); "idle" (those \
of them without orders); "infantry" or "vehicles" (those of them of that kind).
- `item` is an id or a name from the lists below. `target` is an id from the briefing.
- In a briefing, `#7-9,12` are ids and a percentage is health, shown only when below 100. Own ids start at \
1 and others at 1001.
- `"queued": true` makes an order wait until the units' earlier orders are done.
"""


def system_prompt(guide: Guide) -> str:
    rules = _RULES.format(
        faction=guide.faction,
        turn=TICKS_PER_TURN // TICKS_PER_SECOND,
        limit=clock(guide.max_ticks),
        credits=guide.starting_credits,
        commands=schema.MAX_COMMANDS,
        notes=schema.MAX_NOTES,
        train=schema.MAX_TRAIN_COUNT,
        build=schema.MAX_BUILD_COUNT,
        queue=schema.MAX_QUEUE_LENGTH,
        forms="\n".join(f"- {name}: {schema.COMMAND_FORMS[name]}" for name in guide.commands),
    )
    return "\n".join([rules, *_map_lines(guide.map), "", *_item_lines(guide)]) + "\n"


def _map_lines(world: MapOverview) -> list[str]:
    route = "There is no way by land between the starts."
    if world.route:
        points = " ".join(map(cell_text, world.route))
        route = f"That is {world.route_length} cells by land. The main way leads through {points}."
    chokepoints = ", ".join(f"{cell_text(choke.cell)} {choke.width} wide" for choke in world.chokepoints)
    return [
        f"# The map: {world.name}",
        f"Cells are (x,y), from {cell_text(world.top_left)} in the north-west "
        f"to {cell_text(world.bottom_right)} in the south-east. "
        f"You start at {cell_text(world.start)} and the enemy at {cell_text(world.enemy_start)}.",
        route,
        f"Chokepoints: {chokepoints or 'none'}.",
        "Ore fields:",
        *map(_ore_line, world.ore_fields),
    ]


def _ore_line(field: OreField) -> str:
    ours, theirs = ("no way" if way is None else way for way in (field.from_you, field.from_enemy))
    return f"- {cell_text(field.cell)} size {field.size}, {ours} from you, {theirs} from the enemy"


def _item_lines(guide: Guide) -> list[str]:
    lines = [
        "# What you can make",
        "Speed is in cells a second, range in cells. `dps` is damage a second to infantry, light armour, "
        "heavy armour, buildings and aircraft. `counters` are your units that beat it for the same money.",
    ]
    for queue in dict.fromkeys(product.queue for product in guide.products.values()):
        lines.append(f"## In the {queue} queue")
        lines += [_item_line(p, _terms(p)) for p in guide.products.values() if p.queue == queue]
    lines += [
        "",
        "# Other things you may meet",
        "Any type not listed is a mine, scenery or a support power's plane.",
    ]
    return lines + [_item_line(item, [item.category]) for item in guide.foreign.values()]


def _terms(product: Product) -> list[str]:
    terms = [f"{product.build_seconds}s"]
    if product.power:
        terms.append(f"power {product.power:+}")
    if product.limit:
        terms.append(f"at most {product.limit}")
    if product.needs:
        terms.append("needs " + " + ".join("/".join(choices) for choices in product.needs))
    return terms


def _item_line(item: Item, terms: list[str]) -> str:
    figures = [f"hp {item.health} {item.armor}"]
    if item.speed:
        figures.append(f"speed {item.speed}")
    if item.range:
        figures.append(f"range {item.range}")
    if item.damage:
        figures.append("dps " + " ".join(f"{name} {damage}" for name, damage in item.damage.items()))
    parts = [", ".join([f"${item.cost}", *terms]), item.role, ", ".join(figures)]
    if item.countered_by:
        parts.append("counters: " + " ".join(item.countered_by))
    return f"- {item.id} ({item.name}): " + " | ".join(parts)

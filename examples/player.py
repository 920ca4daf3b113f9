"""A Python class that plays. It trains infantry, and attacks when it has twenty.

python examples/player.py
run-match --a python:examples/player.py:Swarm --b cpu:beginner
"""

from decision_ra import Intro, Reply, Turn, play_match

OPENING = [
    {"type": "deploy", "units": "mcv"},
    *({"type": "build", "item": item} for item in ("powr", "barr", "proc", "proc", "powr")),
]


class Swarm:
    def start(self, intro: Intro) -> None:
        self.enemy_start = intro.guide.map.enemy_start

    def decide(self, turn: Turn) -> Reply:
        view = turn.view
        commands = list(OPENING) if turn.turn == 1 else []
        busy = {queue.name for queue in view.queues if queue.batches}
        if view.unit_counts.get("harv") and "infantry" not in busy:
            commands.append({"type": "train", "item": "e1", "count": 4})
            commands.append({"type": "train", "item": "e3", "count": 1})
        if view.unit_counts.get("e1", 0) >= 20:
            x, y = view.enemy_buildings[0].cell if view.enemy_buildings else self.enemy_start
            commands.append({"type": "attack_move", "units": "army", "x": x, "y": y})
        return {"thoughts": f"My army is worth {view.army_value}.", "commands": commands}


if __name__ == "__main__":
    result = play_match(Swarm(), "cpu:beginner", seed=1, max_ticks=10_000, video=False)
    print(result.headline())

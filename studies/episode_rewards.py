"""Compares the rewards of good and bad play in the environment, on held-out seeds.

    python -m studies.episode_rewards --out DIR [--turns N] [--rating ELO] [--seeds N] [POLICY ...]

Each policy plays the same episodes, and is compared with the first. Without --turns they are whole games.
"""

from collections.abc import Callable
from functools import partial
from math import sqrt
from pathlib import Path
from statistics import mean, stdev

from decision_ra import Reply
from decision_ra.env.episode import Episode, read_options
from decision_ra.records.ladder import ANCHOR_RATING
from studies.command import make_parser, run
from studies.games import kept


def refineries(episode: Episode) -> Reply:
    """And the power for them."""
    view = episode.game.turns[episode.slot].view
    commands: list[object] = [{"type": "deploy", "units": "mcv"}] * (view.turn == 1)
    if not any(queue.batches for queue in view.queues if queue.name == "building"):
        is_short = view.economy.power_provided < view.economy.power_drained + 30
        commands.append({"type": "build", "item": "powr" if is_short else "proc"})
    return {"commands": commands}


POLICIES: dict[str, Callable[[Episode], Reply]] = {
    "expert": lambda episode: episode.game.suggest(episode.slot, "script:expert"),
    "passing": lambda _: {"commands": []},
    "garbage": lambda _: "I would rather not.",
    "stalling": lambda _: {"commands": [{"type": "wait", "count": 8}]},
    "refineries": refineries,
}


def play(policies: list[str], turns: int | None, rating: int, seed: int) -> list[float]:
    rewards = []
    for policy in policies:
        episode = Episode(read_options(seed=seed, split="eval", turns=turns, rating=rating))
        while episode.reward is None:
            episode.step(POLICIES[policy](episode))
        rewards.append(episode.reward)
    return rewards


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("policies", nargs="*", metavar="POLICY", help=", ".join(POLICIES))
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--turns", type=int)
    parser.add_argument("--rating", type=int, default=ANCHOR_RATING)
    parser.add_argument("--seeds", type=int, default=60)
    given = parser.parse_args()
    policies = given.policies or list(POLICIES)
    folder = given.out / "-".join(map(str, [given.turns, given.rating, *policies]))
    jobs = {folder / f"{seed}.json": seed for seed in range(given.seeds)}
    played = kept(partial(play, policies, given.turns, given.rating), jobs, list[float])
    for number, policy in enumerate(policies):
        gaps = [rewards[0] - rewards[number] for rewards in played]
        behind = f", {mean(gaps):.2f} ± {1.96 * stdev(gaps) / sqrt(len(gaps)):.2f} below {policies[0]}"
        print(f"{policy}: {mean(rewards[number] for rewards in played):.2f}{behind * (number > 0)}")


if __name__ == "__main__":
    run(main)

"""Scores and their intervals, from each player's chance to win in each position."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt
from statistics import variance

from decision_ra.bench.suite import SHARES
from decision_ra.records.bench import BenchedPlayer, Difference, Score, ScoredPosition, Skill

# Student's t at 97.5%, by degrees of freedom.
_T = {1: 12.71, 2: 4.3, 3: 3.18, 4: 2.78, 5: 2.57, 6: 2.45, 7: 2.36, 9: 2.26, 12: 2.18, 20: 2.09, 40: 2.02}
_LEAST_SPAN = 0.01


def score(positions: Sequence[ScoredPosition], chances: Mapping[str, float]) -> Score:
    return difference(positions, chances, {each.name: each.idle for each in positions})


def skill_scores(positions: Sequence[ScoredPosition], chances: Mapping[str, float]) -> dict[Skill, Score]:
    return {skill: score(group, chances) for skill, group in _by_skill(positions).items()}


def weakest_skill(positions: Sequence[ScoredPosition], chances: Mapping[str, float]) -> Skill | None:
    skill, lowest = min(skill_scores(positions, chances).items(), key=lambda each: each[1].score)
    others = [each for each in positions if each.skill != skill]
    return skill if others and lowest.high < score(others, chances).score else None


def compare(positions: Sequence[ScoredPosition], players: Sequence[BenchedPlayer]) -> list[Difference]:
    found = ((a, b, difference(positions, a.chances, b.chances)) for a, b in combinations(players, 2))
    return [Difference(a=a.name, b=b.name, difference=d.score, low=d.low, high=d.high) for a, b, d in found]


def difference(
    positions: Sequence[ScoredPosition], chances: Mapping[str, float], other: Mapping[str, float]
) -> Score:
    """In each skill, the gain over `other` as a percentage of script:macro's gain over script:idle.

    The skills are averaged by their shares. The noise is the spread between the positions of a recipe, or
    of a whole skill when there is only one round.
    """
    skills = _by_skill(positions)
    mean, variances = 0.0, []
    for skill, group in skills.items():
        weight = 100 * SHARES[skill] / sum(SHARES[each] for each in skills)
        span = max(_LEAST_SPAN, sum(each.macro - each.idle for each in group))
        ratio = sum(chances[each.name] - other[each.name] for each in group) / span
        mean += weight * ratio
        has_rounds = len({each.recipe for each in group}) < len(group)
        residuals = defaultdict(list)
        for each in group:
            residual = chances[each.name] - other[each.name] - ratio * (each.macro - each.idle)
            residuals[has_rounds and each.recipe].append(weight * residual / span)
        variances += [(len(alike) * variance(alike), len(alike) - 1) for alike in residuals.values()]
    total, half = sum(part for part, _ in variances), 0.0
    if total > 1e-9:
        freedom = total**2 / sum(part**2 / count for part, count in variances)  # By Welch and Satterthwaite.
        half = min(t for least, t in _T.items() if least <= freedom + 1e-9) * sqrt(total)
    # Adding 0.0 turns -0.0 into 0.0.
    score, low, high = (round(value, 1) + 0.0 for value in (mean, mean - half, mean + half))
    return Score(score=score, low=low, high=high)


def _by_skill(positions: Sequence[ScoredPosition]) -> dict[Skill, list[ScoredPosition]]:
    groups = defaultdict(list)
    for position in positions:
        groups[position.skill].append(position)
    return groups

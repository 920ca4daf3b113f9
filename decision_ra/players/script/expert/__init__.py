"""The expert script. It scouts, raids harvesters, counters what it sees, and retreats from lost fights."""

from decision_ra.players.script.expert.battle import MainArmy
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.missions import raid, scout
from decision_ra.players.script.expert.production import produce
from decision_ra.players.script.turn import ScriptTurn


def expert(turn: ScriptTurn) -> None:
    enemy = Enemy(turn)
    detached = scout(turn, enemy) | raid(turn, enemy)
    MainArmy(turn, enemy, detached).command()
    produce(turn, enemy)

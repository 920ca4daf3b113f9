"""The expert script: a quick economy, and an army that takes only the fights that it expects to win."""

from decision_ra.players.script.expert.battle import MainArmy
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.guards import post_sentries
from decision_ra.players.script.expert.mining import Mining
from decision_ra.players.script.expert.missions import raid, scout
from decision_ra.players.script.expert.plan import choose_plan
from decision_ra.players.script.expert.production import Production
from decision_ra.players.script.expert.units import fighters
from decision_ra.players.script.turn import ScriptTurn


def expert(turn: ScriptTurn) -> None:
    plan, enemy = choose_plan(turn), Enemy(turn)
    if turn.view.turn == 1:
        turn.think(plan.describe())
    mining = Mining(turn, enemy)
    mining.command()
    Production(turn, plan, enemy, mining).command()
    free = fighters(turn)
    recruited = scout(turn, enemy, free) + raid(turn, plan, enemy, free)
    recruited += post_sentries(turn, mining.worked_fields(), [unit for unit in free if unit not in recruited])
    MainArmy(turn, plan, enemy, [unit for unit in free if unit not in recruited], mining.front()).command()

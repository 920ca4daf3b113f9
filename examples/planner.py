"""One model writes a plan every few turns, and a cheaper one carries it out. Both count towards --max-cost.

run-match --a python:examples/planner.py:Planner --b script:macro --max-cost 5
"""

from decision_ra import Client, Intro, Reply, Turn

QUESTION = "Give no commands now. In under 150 words, write the plan for the next {} turns."


class Planner:
    def __init__(self, planner: str = "sonnet5", actor: str = "gemini38f", every: int = 10) -> None:
        self.planner, self.actor, self.every = Client(planner), Client(actor), every
        self.plan, self.next_plan = "", 0

    def start(self, intro: Intro) -> None:
        self.rules = {"role": "system", "content": intro.system_prompt}

    def decide(self, turn: Turn) -> Reply:
        if turn.turn >= self.next_plan:
            question = f"{turn.briefing}\n\n{QUESTION.format(self.every)}"
            self.plan = self.planner.chat([self.rules, {"role": "user", "content": question}]).content
            self.next_plan = turn.turn + self.every
        order = f"{turn.briefing}\n\nYour commander's plan: {self.plan}"
        return self.actor.chat([self.rules, {"role": "user", "content": order}], schema=True).content

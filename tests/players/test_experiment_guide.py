"""docs/guides/experiment.md, as it is written."""

import re
import shlex
import shutil
from pathlib import Path

from tests.support.chat_server import OPENING
from tests.support.games import ROOT, command, play, read
from tests.support.providers import SURRENDER, Provider, unmarked

GUIDE = (ROOT / "docs/guides/experiment.md").read_text()
ARMS, PLANNERS = re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)


def test_it_leads_to_a_table_in_which_two_arms_can_be_compared(serve, forked_workers):
    server = serve(
        Provider(lambda request: SURRENDER if "Opening." in str(unmarked(request)[-1]) else OPENING)
    )
    Path("arms.toml").write_text(ARMS)
    dry_run, bench, (_, table) = map(
        shlex.split, re.search(r"```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines()
    )
    priced = command(*dry_run[1:]).stdout
    costs = dict(re.findall(r"  (\S+): at most 1800 turns, \$([\d.]+)", priced))
    assert float(costs["conversation"]) > float(costs["notes"]) == float(costs["notes-again"])
    assert sum(map(float, costs.values())) < float(bench[bench.index("--max-cost") + 1])
    assert not server.requests

    bench[bench.index("--games") + 1] = "2"
    assert command(*bench[1:], "--engine", "lite").returncode == 0
    assert sorted(len(each.body["messages"]) for each in server.requests) == [2] * 10 + [4] * 2
    seeds = [
        [game["seed"] for game in each["ladder_games"]] for each in read("bench.json", "memory")["players"]
    ]
    assert seeds == seeds[:1] * 3
    pairs = re.findall(r"\| (\S+) \| (\S+) \| \+?0 \| -\d+ to \+\d+ \|", Path(table).read_text())
    assert len({frozenset(pair) for pair in pairs}) == 3


def test_its_planner_plans_as_often_as_its_arm_says(serve):
    server = serve()
    shutil.copytree(ROOT / "examples", "examples")
    Path("arms.toml").write_text(PLANNERS)
    result = play("planned", "planned-often", roster="arms.toml", max_ticks=801)
    assert [side.llm.models["anthropic/claude-sonnet-5"] for side in result.players.values()] == [1, 2]
    assert sum(b"commander's plan" in each.raw for each in server.requests) == 8

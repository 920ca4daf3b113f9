"""Every shell block of the runbook, against real games."""

import os
import signal

import pytest

from decision_ra.engines.lite.maps import DEFAULT_MAP, TITLES
from decision_ra.records.folder import GameFolder
from tests.snapshot.runbook import CHECK, EVALUATE, LAUNCH, NOTES, RENDER, RESUME, SUPERVISE, VERIFY, Agent
from tests.snapshot.sandbox import read_json
from tests.support.chat_server import COST, FAULTS
from tests.support.games import wait_until

NAME = 'O\'Neil "Jr" $(touch x) `touch y` $HOME \\n'
OTHER_MAP = next(name for name in TITLES if name != DEFAULT_MAP)
PLAY = [CHECK, LAUNCH, SUPERVISE, EVALUATE]
PASSED, FAILED = (0, "PASSED"), (1, "FAILED")


def past_the_doctor(agent):
    """It takes a second, and the first and last tests run it."""
    agent.run(CHECK, lambda block: block.replace("decision-ra doctor ||", "true ||"))
    agent.steps, agent.next = [CHECK], LAUNCH
    return agent


def report(agent):
    return read_json(agent.out / "validation_report.json")


@pytest.mark.slow
def test_a_draw_passes_and_a_name_stays_text(sandbox):
    """It sends only the four required variables."""
    agent = Agent(sandbox, player_a=f"script:idle|{NAME}")
    sandbox.env["RESULTS_DIR"] = agent.variables.pop("results_dir")
    agent.follow()
    assert agent.steps == [*PLAY, NOTES, VERIFY]
    assert agent.verdict() == PASSED
    assert "none, a draw" in agent.last.stdout
    assert read_json(agent.out / "result.json")["players"]["a"]["name"] == NAME
    assert not list(sandbox.folder.glob("[xy]"))

    result = (agent.out / "result.json").read_bytes()
    assert "tried already" in agent.run(LAUNCH)
    agent.run(NOTES)
    assert (agent.out / "result.json").read_bytes() == result
    assert (agent.out / "summary.md").read_text().count("## Notes") == 1

    (agent.out / "match.mp4").unlink()
    agent.run(VERIFY)
    assert agent.verdict() == FAILED
    assert report(agent)["overall_passed"] is report(agent)["passed"] is False


@pytest.mark.slow
def test_a_crash_is_resumed_and_a_failed_video_is_made_again(sandbox, model):
    agent = Agent(sandbox, player_a="openrouter:test/model|Ann's Model", max_ticks="230")
    agent.variables |= {"seed": "0", "map": OTHER_MAP, "factions": "russia, russia", "max_cost": "2.5"}
    past_the_doctor(agent).follow(SUPERVISE)
    wait_until(lambda: len(model.requests) == 2)
    assert agent.run(SUPERVISE, lambda block: block.replace("-w 480", "-w 0.1")).endswith("Go to Step 3.\n")
    for hasty_step in (LAUNCH, EVALUATE, RESUME, VERIFY):
        assert "Go to Step 3." in agent.run(hasty_step)

    os.kill(read_json(agent.out / "status.json")["pid"], signal.SIGKILL)
    sandbox.break_ffmpeg()
    agent.follow(RENDER)
    result = (agent.out / "result.json").read_bytes()
    failed_report = (agent.out / "validation_report.json").read_text()
    sandbox.mend_ffmpeg()
    agent.follow()

    assert agent.steps == [*PLAY, RESUME, SUPERVISE, EVALUATE, RENDER, SUPERVISE, EVALUATE, NOTES, VERIFY]
    assert agent.verdict() == PASSED
    assert "Winner: Ann's Model" in agent.last.stdout
    assert (agent.out / "result.json").read_bytes() == result
    config = GameFolder(agent.out).read_config()
    assert (config.seed, config.map.name, config.limits.max_cost) == (0, OTHER_MAP, 2.5)
    first, cut_short, repeated = (request.briefing for request in model.requests)
    assert first != cut_short == repeated
    notes = (agent.out / "summary.md").read_text().partition("## Notes")[2]
    assert "one resume" in notes and "one re-render" in notes

    (agent.out / "validation_report.json").write_text(failed_report)
    assert agent.run(EVALUATE).startswith("FAILED: the result stands")
    assert "tried already" in agent.run(RENDER)


@pytest.mark.slow
def test_it_resumes_only_once(sandbox, model):
    model.faults.clear()
    model.reply = FAULTS["402"]
    agent = past_the_doctor(Agent(sandbox, player_a="openrouter:test/model")).follow()
    assert agent.steps == [*PLAY, RESUME, SUPERVISE, EVALUATE, NOTES, VERIFY]
    assert agent.verdict() == FAILED
    assert "credit" in report(agent)["reason"]


@pytest.mark.slow
def test_a_game_that_reaches_its_cost_cap_is_not_resumed(sandbox, model):
    model.faults.clear()
    agent = Agent(sandbox, player_a="openrouter:test/model", max_ticks="1000", max_cost=str(COST))
    past_the_doctor(agent).follow()
    assert agent.steps == [*PLAY, NOTES, VERIFY]
    assert agent.verdict() == FAILED
    assert len(model.requests) == 1
    assert "--max-cost" in report(agent)["reason"]
    assert "reached max_cost" in (agent.out / "summary.md").read_text()


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({}, []),
        (dict.fromkeys(("seed", "map", "factions", "handicap", "max_cost"), ""), []),
        ({"handicap": "0, 20%"}, ["--handicap=0, 20%"]),
        ({"seed": "END_OF_PARAMETERS", "map": NAME}, ["--seed=END_OF_PARAMETERS", f"--map={NAME}"]),
        ({"factions": "* --x", "max_cost": "{{cap}}"}, ["--factions=* --x", "--max-cost={{cap}}"]),
    ],
)
def test_optional_variables_reach_run_match_as_text_or_not_at_all(sandbox, variables, options):
    agent = Agent(sandbox, results_dir="", **variables)
    sandbox.env["RESULTS_DIR"] = str(agent.out)
    past_the_doctor(agent)
    printing = 'start_once() { printf "%s\\n" "$@"; }; play launch'
    words = agent.run(LAUNCH, lambda block: block.replace("play launch", printing)).splitlines()
    assert words[6] == f"--out={agent.out}"
    assert words[8:] == options
    assert not list(sandbox.folder.glob("[xy]"))


def test_a_refused_game_is_not_tried_again(sandbox):
    agent = past_the_doctor(Agent(sandbox, player_b="{{player_b}}")).follow()
    assert agent.steps == [*PLAY, NOTES, VERIFY]
    assert agent.verdict() == FAILED
    assert "unfilled variable {{player_b}}" in report(agent)["reason"]


@pytest.mark.parametrize(
    ("variables", "engine", "reason"),
    [
        ({"results_dir": "{{base}}/results"}, "lite", "results_dir was not filled in"),
        ({"max_ticks": ""}, "lite", "required variable max_ticks is empty"),
        ({"player_a": "script:idle|Two\ntouch x"}, "lite", "line break"),
        ({}, "openra", "doctor found a fault"),
    ],
)
def test_a_failed_sandbox_check_still_leaves_a_verdict(sandbox, variables, engine, reason):
    agent = Agent(sandbox, **variables)
    sandbox.env |= {"RESULTS_DIR": str(agent.out), "DECISION_RA_ENGINE": engine}
    agent.follow()
    assert agent.steps == [CHECK, NOTES, VERIFY]
    assert agent.verdict() == FAILED
    assert report(agent)["overall_passed"] is False
    assert reason in report(agent)["reason"]
    assert reason in (agent.out / "summary.md").read_text()
    assert not (sandbox.folder / "x").exists()

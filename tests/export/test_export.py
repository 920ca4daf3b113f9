"""The data set agrees with its games, with what models were sent, and with its documentation."""

import csv
import errno
import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from decision_ra import ArenaError, Refused, read_game
from decision_ra.cli.export import export as export_command
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.export import run
from decision_ra.export.run import export
from decision_ra.export.tables import TABLES, encode_header, encode_row, pandas_types
from decision_ra.publish.run import publish
from tests.fixtures import model
from tests.support.chat_server import COST, ChatServer, completion
from tests.support.games import ROOT, local, play, read, resume, rows
from tests.support.written import write_result

DATA = Path("data")
FIXTURES = ROOT / "tests/fixtures"
DOC = (ROOT / "docs/reference/export.md").read_text(encoding="utf-8")
EXAMPLE = DOC.split("```python\n")[1].split("```")[0]
ESTIMATE = 10 * 1e-6 + 5 * 2e-6  # The unpriced reply's tokens at the server's listed prices.
WAIT = json.dumps({"commands": [{"type": "Wait", "count": 1}, {"type": "train", "item": "e1"}, 5]})


def load(table):
    """With the function that the documentation gives."""
    names = {}
    exec(EXAMPLE.split("\nturns =")[0], names)
    return names["load"](table)


def chats():
    return rows(DATA, name="chat.jsonl")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A model with a prompt file is corrected, fails, waits, and is not told the price of its last reply."""
    root = tmp_path_factory.mktemp("export")
    unpriced = completion(usage={"prompt_tokens": 10, "completion_tokens": 5})
    with ChatServer(faults=["prose", None, "prose", "prose", completion(WAIT), unpriced]) as server:
        (root / "own.txt").write_text("Be bold.")
        (root / "roster.toml").write_text(f'[players.own]\nspec = "{local(server)}"\nprompt_file = "own.txt"')
        play(
            "own",
            "cpu:easy",
            out=root / "game",
            roster=root / "roster.toml",
            engine="lite",
            max_ticks=802,
            game_id="game",
        )
    return root / "game", server


def test_the_tables_hold_each_kind_of_turn(played):
    export([played[0]], DATA)
    (game,), turns, commands = load("games").to_dict("records"), load("turns"), load("commands")
    own, cpu = turns[turns.slot == "a"], turns[turns.slot == "b"]
    assert own[["asked", "waited", "failed", "corrected", "calls", "commands"]].to_numpy().tolist() == [
        [True, False, False, True, 2, 2],
        [True, False, True, True, 2, 0],
        [True, False, False, False, 1, 3],
        [False, True, False, False, 0, 0],
        [True, False, False, False, 1, 2],
    ]
    assert own.cost_usd.tolist() == pytest.approx([2 * COST, 2 * COST, COST, 0, ESTIMATE])
    assert own.cost_is_estimate.tolist() == [False] * 4 + [True]
    assert (game["a_cost_usd"], game["a_cost_is_estimate"]) == (pytest.approx(5 * COST + ESTIMATE), True)
    assert (cpu.asked.tolist(), cpu.cost_usd.tolist(), game["b_cost_usd"]) == ([False] * 5, [0] * 5, 0)
    history = read_game(played[0])
    assert cpu.score.tolist() == [turn.stats.score for turn in history.series["b"]]
    assert own.win_probability.tolist() == history.win_probabilities["a"][:-1]
    assert (game["winner"], game["a_outcome"], game["b_outcome"]) == (history.result.winner, "win", "loss")
    third = commands[commands.turn == 3]
    assert (third.type.tolist(), third.ok.tolist()) == (["wait", "train", "unknown"], [True, False, False])
    assert list(map(json.loads, third.command)) == list(history.turns[2].rows["a"].commands)


def test_a_cost_without_a_price_or_an_estimate_is_empty():
    write_result(Path("game"), "ann", "bob", costs=(None, 0))
    export([Path("game")], DATA)
    (game,) = load("games").to_dict("records")
    assert pd.isna(game["a_cost_usd"])
    assert (game["a_cost_is_estimate"], game["b_cost_usd"]) == (False, 0)


def test_a_chat_is_what_the_model_was_sent_and_answered(played):
    game, server = played
    export([game], DATA)
    assert [(each["turn"], each["corrected"], each["outcome"]) for each in chats()] == [
        (1, True, "win"),
        (3, False, "win"),
        (5, False, "win"),
    ]
    messages = chats()[1]["messages"]
    assert messages == [*server.requests[4].body["messages"], {"role": "assistant", "content": WAIT}]
    assert messages[0]["content"].endswith("Be bold.")


def test_a_fork_marks_its_inherited_turns_and_repeats_no_chat(played):
    play("script:rush", None, out="fork", fork_from=played[0], turn=4, max_ticks=None)
    export([Path("fork")], DATA)
    turns = load("turns").query("slot == 'a'")
    assert turns.inherited.tolist() == [True] * 3 + [False] * 2
    assert turns.player.tolist()[2:4] == [
        read("result.json", out)["players"]["a"]["name"] for out in (played[0], "fork")
    ]
    assert [each["turn"] for each in chats()] == [4, 5]
    assert load("games")[["forked_from", "inherited_turns", "a_cost_usd"]].iloc[0].tolist() == ["game", 3, 0]


def test_a_mixed_game_has_each_turns_own_prompt_and_replaces_its_unfinished_copy(monkeypatch):
    old = FIXTURES / "suspended-v1"
    export([old], DATA)
    assert load("games")[["finished", "a_outcome"]].iloc[0].tolist() == [False, "unfinished"]
    shutil.copytree(old, "game")
    with ChatServer(model.reply) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-test")
        resume()
    assert export([old, Path("game")], DATA).left_out == {"copy": 1}
    prompts = {(c["interface_version"], c["messages"][0]["content"]) for c in chats() if c["slot"] == "a"}
    then, now = (read("runtime_config.json", out)["players"]["a"]["system_prompt"] for out in (old, "game"))
    assert then != now
    assert prompts == {(1, then), (INTERFACE_VERSION, now)}


def test_nothing_private_is_exported_and_every_copy_counts_once(played, tmp_path):
    agent = tmp_path / "bot.py"
    agent.write_text(
        "import json, sys\nfor line in sys.stdin:\n    if 'decision_needed' in line:\n"
        "        print(json.dumps({'thoughts': ' '.join(sys.argv), 'commands': []}), flush=True)"
    )
    play(
        f"agent:{shlex.join([sys.executable, str(agent), 'token-12345678'])}",
        max_ticks=2,
        out="all/game",
        game_id="game",
    )
    shutil.make_archive("all/zipped", "zip", played[0])
    publish([played[0]], Path("all/public"))
    assert export([Path("all"), played[0]], DATA).left_out == {"copy": 2}
    games = load("games").set_index("a_kind")
    assert (games.game_id.tolist(), games.game_key.nunique()) == (["game", "game"], 2)
    assert pd.isna(games.a_cost_usd["agent"])
    assert "agent" in {each["kind"] for each in chats()}
    everything = "".join(path.read_text(encoding="utf-8") for path in DATA.iterdir())
    for private in ("127.0.0.1", str(tmp_path.parent), "token-12345678", sys.executable):
        assert private not in everything


def test_damage_is_reported_and_leaves_no_row(capsys):
    for name in ("1-torn", "2-edited", "3-whole"):
        shutil.copytree(FIXTURES / "game-v1", f"all/{name}")
    with Path("all/1-torn/journal.jsonl").open("a") as log:
        log.write("nonsense\n")
    Path("all/2-edited/result.json").write_text(json.dumps(read("result.json", "all/3-whole") | {"seed": 99}))
    Path("all/cut.zip").write_bytes(b"PK\3\4")
    write_result(Path("all/logless"), "ann", "bob")
    export_command([Path("all")], DATA)
    printed = capsys.readouterr().out
    for words in ("1-torn/journal.jsonl is damaged", "2-edited, seed is 99", "cut.zip is cut", "has no log"):
        assert words in printed
    assert "Left out: 2 damaged or unreadable, 1 contradicted" in printed
    assert (len(load("games")), len(load("turns"))) == (2, len(rows("all/3-whole")))
    with pytest.raises(Refused, match="found 1 damaged"):
        export([Path("all/1-torn")], Path("other"))
    assert not Path("other").exists()


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_failed_export_keeps_the_earlier_files(fault, played, monkeypatch):
    export([FIXTURES / "game-v1"], DATA)
    before = {path: path.read_bytes() for path in DATA.iterdir()}

    def encode(file, row):
        if file == "commands.csv":
            raise fault
        return encode_row(file, row)

    monkeypatch.setattr(run, "encode_row", encode)
    with pytest.raises(ArenaError if isinstance(fault, OSError) else KeyboardInterrupt):
        export([played[0]], DATA)
    assert {path: path.read_bytes() for path in DATA.iterdir()} == before


def write_command(**values):
    DATA.mkdir(exist_ok=True)
    (DATA / "dtypes.json").write_text(json.dumps(pandas_types()))
    row = {name: kind() for name, kind in TABLES["commands.csv"].items()} | values
    (DATA / "commands.csv").write_bytes(encode_header("commands.csv") + encode_row("commands.csv", row))
    with (DATA / "commands.csv").open(encoding="utf-8-sig", newline="") as file:
        (cells,) = csv.DictReader(file)
    return cells


@pytest.mark.parametrize(
    "text",
    [
        *("NA", "None", "null", "#N/A", "<NA>", "nan", "007", "12e45678", " 1.5 ", "True", "inf", "-1"),
        *("=1+1", " @A1", "a;=1", "'quoted';'", "'=1", 'Zoë, "the first" 🙂'),
    ],
)
def test_text_stays_text(text):
    cells = write_command(player=text, number=-3)
    assert not re.search(r"(^|;)\s*[=+\-@]", cells["player"])
    assert cells["number"] == "-3"
    assert isinstance(pd.read_csv(DATA / "commands.csv").player[0], str)
    assert load("commands").player[0] == text


def test_a_cell_fits_a_spreadsheet():
    cells = write_command(player="\t=1\0\x1b[2J\r\nb", message="🙂" * 20_000, item="\ud800")
    assert (cells["player"], cells["item"]) == ("' =1 [2J b", "?")
    assert len(cells["message"].encode("utf-16-le")) // 2 <= 32_767


def test_plain_pandas_reads_each_type_and_the_documentation_has_each_column(played, capsys):
    export([played[0], FIXTURES], DATA)
    kinds = {str: "O", int: "i", float: "f", bool: "b"}
    for table, columns in TABLES.items():
        frame = pd.read_csv(DATA / table).dropna(axis="columns", how="all")
        assert {name: frame[name].dtype.kind for name in frame} == {n: kinds[columns[n]] for n in frame}
        exact = load(table.removesuffix(".csv"))
        assert exact.dtypes.astype(str).to_dict() == {name: pandas_types()[name] for name in columns}
    exec(EXAMPLE, {})
    assert "lite" in capsys.readouterr().out

    def documented(*headings):
        sections = (DOC.split(f"# {heading}\n")[1].split("\n#")[0] for heading in headings)
        cells = re.findall(r"^\| (`.*?) \|", "".join(sections), re.MULTILINE)
        return set(re.findall(r"`(\w+)`", " ".join(cells)))

    sides = {f"{slot}_{name}" for slot in "ab" for name in documented("Each side", "Model use", "Stats")}
    assert documented("games.csv") | sides == set(TABLES["games.csv"])
    assert documented("turns.csv", "Model use", "Stats") == set(TABLES["turns.csv"])
    assert documented("commands.csv") == set(TABLES["commands.csv"])
    assert documented("chat.jsonl") == set(chats()[0])

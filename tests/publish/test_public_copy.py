import gzip
import json
import re
import shlex
import shutil
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from decision_ra import Refused, Suspended, play_match, read_game
from decision_ra.match.audit.game import audit_game
from decision_ra.players.specs import PRESETS, parse_spec
from decision_ra.publish.run import publish
from decision_ra.ratings.rate import rate
from decision_ra.records.config import ModelSettings, PlayerConfig, RuntimeConfig, SeatedPlayer, player_id
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Call, Decision
from decision_ra.records.names import answering_models, folder_label
from decision_ra.records.privacy import public_model, public_player, public_spec, public_text
from decision_ra.results.evidence import checked_hashes, earlier_evidence, file_hashes
from decision_ra.results.history import PublicGame
from decision_ra.results.report import fork_command
from tests.support.chat_server import OPENING, ChatServer, Raw, completion, error
from tests.support.games import ENGINES, ROOT, command, local, play, read, resume, rows, wait_until

MARK = "zq9"
"""Every private string in these tests holds it."""
GAME, COPY = Path("game"), Path("copy")
MODEL_PATH = f"/srv/{MARK}-models/tiny-1b.gguf"
AGENT = """
import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "decision_needed":
        if message["turn"] == 2 and not os.path.exists("crashed"):
            open("crashed", "w")
            raise RuntimeError(sys.argv)
        mine = f"I run {sys.argv} in {os.getcwd()}."
        commands = [{"type": "deploy", "units": "mcv"}]
        print(json.dumps({"thoughts": mine, "notes": "x" * 700 + mine, "commands": commands}), flush=True)
"""


def contents(folder):
    files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    return {name: gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items()}


def holding(folder, *texts):
    return {
        name for name, data in contents(folder).items() for text in texts if text.encode() in data.lower()
    }


def ids(folder):
    return [player_id(player) for player in read_game(folder).config.players.values()]


def write_public_copy(game, copy):
    """Publishes the game, and unpacks its download."""
    with TemporaryDirectory() as site:
        notices = []
        try:
            publish([game], Path(site), emit=notices.append)
        except Refused:
            raise Refused(" ".join(map(str, notices))) from None
        shutil.rmtree(copy, ignore_errors=True)
        shutil.unpack_archive(*Path(site).glob("games/*/*.zip"), copy)


def check_copy(game=GAME, *private):
    """Makes COPY, and checks all that holds for every game."""
    write_public_copy(game, COPY)
    assert holding(COPY, MARK, "127.0.0.1", sys.executable.lower(), *private) == set()
    original, copy = audit_game(game), audit_game(COPY)
    assert (copy.outcome, copy.differences) == ("verified", [])
    assert (copy.checked, copy.unchecked) == (original.checked, original.unchecked)
    assert ids(COPY) == ids(game)
    for source in (game, COPY):
        write_public_copy(source, Path("again"))
        for path in COPY.iterdir():
            assert Path("again", path.name).read_bytes() == path.read_bytes()


def edit(name, change, out=GAME):
    record = read(name, out)
    change(record)
    (out / name).write_text(json.dumps(record))


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def answering_as(model):
    return Raw(completion().body | {"model": model})


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A model with private settings, whose server fails and moves, against an agent that tells all."""
    home = tmp_path_factory.mktemp(f"{MARK}-home")
    (home / "bot.py").write_text(AGENT)
    agent = "agent:" + shlex.join([sys.executable, "bot.py", f"--token={MARK}-token-1"])
    faults = [error(500, f"{MARK}.corp failed to load {MODEL_PATH}"), "reset", "prose", None, "401"]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.setenv(f"KEY_{MARK}", f"{MARK}-key-12345")
        patch.setattr("decision_ra.players.model.client.FIRST_WAIT_S", 0.001)
        for start, own_faults in ((lambda **more: play(b=agent, **more), faults), (resume, [])):
            with ChatServer(answering_as(MODEL_PATH), faults=own_faults) as server:
                Path("roster.toml").write_text(
                    f'[players.mine]\nspec = "{local(server, MODEL_PATH)}"\nkey_variable = "KEY_{MARK}"\n'
                    f'extra_body = {{ top_p = 0.9, headers = {{ {MARK} = "{MARK}-body" }} }}'
                )
                try:
                    start(a="mine", roster="roster.toml", engine="lite")
                except Suspended:
                    assert own_faults
    return home


@pytest.fixture
def game(played):
    shutil.copytree(played / "game", GAME)


def test_a_copy_holds_only_what_verify_reads_and_nothing_private(game):
    assert holding(GAME, MARK) >= {"runtime_config.json", "decisions.jsonl", "journal.jsonl"}
    edit("runtime_config.json", lambda config: config.update(note=MARK, host={"system": f"Linux 6-{MARK}"}))
    check_copy()
    assert set(contents(COPY)) == {
        *("runtime_config.json", "result.json", "metrics.json", "validation_report.json"),
        *("decisions.jsonl", "journal.jsonl", "replay.json.gz"),
    }
    assert read("runtime_config.json", COPY)["players"]["a"]["settings"]["extra_body"] == {"top_p": 0.9}
    assert list(read("result.json", COPY)["players"]["a"]["llm"]["models"]) == ["tiny-1b.gguf"]
    calls = read_game(COPY).calls("a")
    assert [call.error for call in calls] == [call.error for call in read_game(GAME).calls("a")]
    assert [call.detail for call in calls[:2]] == ["HTTP 500", "connection lost"]
    assert [row["reply"] for row in rows(COPY, "a")] == [OPENING] * 3
    assert re.fullmatch(r"I run \['bot.py', '--token=\*+'\] in \*+\.", rows(COPY, "b")[0]["thoughts"])


def test_copies_are_rated_as_their_games(game):
    write_public_copy(GAME, COPY)
    original, copy = (
        [
            (each.id, each.name, each.rating, each.low, each.turns)
            for each in rate([folder], Path("out")).players
        ]
        for folder in (GAME, COPY)
    )
    assert copy == original and len(copy) == 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("decisions.jsonl", "YOUR NOTES: xx", "YOUR NOTES: yy"),
        ("journal.jsonl", "I run", "I ran"),
        ("result.json", "tiny-1b.gguf", "large.gguf"),
        ("runtime_config.json", '"player_id": "', '"player_id": "0'),
        ("runtime_config.json", "You command", "You lead"),
    ],
)
def test_an_edited_copy_is_caught(game, name, old, new):
    write_public_copy(GAME, COPY)
    replace_in(COPY / name, old, new)
    assert audit_game(COPY).outcome == "differs"


@pytest.mark.parametrize("has_report", [True, False])
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        # The copy would lose or replace each of these.
        ("result.json", "agent:[withheld]", "script:macro"),
        ("result.json", '"tiny-1b.gguf"', '"/other/tiny-1b.gguf"'),
        ("result.json", '"name": "bot"', '"name": "other"'),
        ("decisions.jsonl", '"tiny-1b.gguf"', '"/other/tiny-1b.gguf"'),
    ],
)
def test_a_game_that_contradicts_itself_is_refused(game, name, old, new, has_report):
    replace_in(GAME / name, old, new)
    if not has_report:
        (GAME / "validation_report.json").unlink()
    with pytest.raises(Refused, match="A game is left out"):
        write_public_copy(GAME, COPY)
    assert not COPY.exists()


def test_the_copys_metrics_come_from_the_log_and_its_hashes_fit_its_files(game):
    replace_in(GAME / "metrics.json", '"name": "bot"', '"name": "other"')
    write_public_copy(GAME, COPY)
    assert read("metrics.json", COPY)["players"]["b"]["name"] == "bot"
    assert (COPY / "replay.json.gz").read_bytes() != (GAME / "replay.json.gz").read_bytes()
    checked = checked_hashes(earlier_evidence(GameFolder(COPY)))
    assert len(checked) == 4 and checked.items() <= file_hashes(*COPY.iterdir()).items()


def test_a_wrong_prompt_hash_stays_wrong(game):
    edit("runtime_config.json", lambda config: config["players"]["a"].update(system_prompt_hash="0"))
    with pytest.raises(Refused, match="does not match its hash"):
        write_public_copy(GAME, COPY)


def test_a_fork_keeps_its_checks_and_withholds_the_earlier_players(game):
    play_match("script:idle", "script:rush", fork_from=GAME, turn=3, out="fork", video=False)
    check_copy(Path("fork"))
    assert read_game(COPY).config.replaced_at(3) == ["a", "b"]
    replace_in(Path("fork/decisions.jsonl"), '"tiny-1b.gguf"', '"/other/tiny-1b.gguf"')
    Path("fork/validation_report.json").unlink()
    with pytest.raises(Refused, match="inherited rows have changed"):
        write_public_copy(Path("fork"), COPY)


def test_a_copy_is_forked_only_with_players_for_those_withheld(game):
    write_public_copy(GAME, COPY)
    assert fork_command(PublicGame(GAME), 2) and not fork_command(PublicGame(COPY), 2)
    options = {"fork_from": COPY, "turn": 3, "out": "fork", "video": False}
    with pytest.raises(Refused, match=r"public copy.*address.*player a.*--a SPEC"):
        play_match(**options)
    with pytest.raises(Refused, match=r"public copy.*command.*player b.*--b SPEC"):
        play_match("script:idle", **options)
    play_match("script:idle", "script:idle", **options)
    assert audit_game(Path("fork")).outcome == "verified"


def test_a_copy_that_is_given_its_player_again_stays_public():
    with ChatServer() as server:
        play(local(server), max_ticks=202)
        check_copy()
        with pytest.raises(Refused, match="not the player a"):
            resume(COPY, a="script:idle")
        resume(COPY, a=local(server))
    assert holding(COPY, "127.0.0.1") == set() and audit_game(COPY).outcome == "verified"


@pytest.mark.parametrize("engine", ENGINES)
def test_names_that_a_stored_tournament_made_of_specs_leave_the_replay_and_the_id(engine, monkeypatch):
    monkeypatch.setattr("decision_ra.match.plan.public_name", lambda player: player.name)
    Path(f"{MARK}.py").write_text(
        "class Bot:\n    def decide(self, turn):\n        return {'commands': []}\n"
    )
    specs = [f"python:{folder}{MARK}.py:Bot" for folder in ("", "./")]
    players = {spec: parse_spec(spec, PRESETS) for spec in specs}
    names = {spec: f"Bot ({spec})" for spec in specs}
    labels = [folder_label(players[spec].model_copy(update={"name": names[spec]}), ()) for spec in specs]
    play(
        *(f"{spec}|{names[spec]}" for spec in specs),
        game_id="_vs_".join(labels),
        engine=engine,
        max_ticks=202,
    )
    assert MARK in read("result.json")["game_id"] and any("replay" in name for name in holding(GAME, MARK))
    check_copy()
    public = read_game(COPY).config.players
    assert [public[slot].name for slot in "ab"] == [f"Bot ({key[:6]})" for key in ids(GAME)]


def test_a_prompt_file_that_names_the_server_keeps_a_valid_hash():
    with ChatServer() as server:
        Path("prompt.txt").write_text(f"You run at {server.url}, for /home/{MARK}.")
        Path("roster.toml").write_text(
            f'[players.mine]\nspec = "{local(server)}"\nprompt_file = "prompt.txt"'
        )
        play("mine", roster="roster.toml", max_ticks=2)
    check_copy()


def test_words_that_cannot_be_hidden_refuse_the_game():
    """The result of a command quotes only its beginning, which is then no longer a known string."""
    model = f"/srv/{MARK}/{'long/' * 30}model.gguf"
    with ChatServer(json.dumps({"commands": [{"type": "build", "item": model}]})) as server:
        play(local(server, model), max_ticks=202)
    with pytest.raises(Refused, match="cannot be verified without it"):
        write_public_copy(GAME, COPY)
    assert not COPY.exists()


def test_a_guests_address_and_model_path_are_withheld():
    notices = []
    options = {"a": f"remote|Friend in /home/{MARK}", "max_ticks": 202, "on_notice": notices.append}
    host = threading.Thread(target=play, kwargs=options, daemon=True)
    host.start()
    invitation = wait_until(lambda: re.search(r"join (\S+) --code (\S+)", "\n".join(notices)))
    with ChatServer(answering_as(MODEL_PATH), faults=[error(500, MARK)]) as server:
        command("join", invitation[1], "--code", invitation[2], "--as", local(server), "--out", "guest")
    host.join(60)
    check_copy(GAME, invitation[2].lower())


def test_the_releases_game_has_a_copy():
    check_copy(ROOT / "tests/fixtures/game-v1")


@pytest.mark.parametrize(
    ("spec", "name", "public"),
    [
        ("sonnet5", "Claude Sonnet 5", "sonnet5"),
        ("openrouter:~maker/m-latest", "~maker/m-latest", "openrouter:~maker/m-latest"),
        ("local:org/m:8b@http://zq9:1/v1|M (llama.cpp)", "M (llama.cpp)", "local:org/m:8b"),
        ("local:m@http://zq9/v1|m (zq9)", "m (server 3575)", "local:m"),
        ("local:m@http://moved/v1|m (zq9:8000)", "m (server 5bd5)", "local:m"),
        ("local:~/zq9/m.gguf@http://zq9/v1", "m.gguf", "local:m.gguf"),
        ("local:zq9/m.gguf@http://zq9/v1", "m.gguf", "local:m.gguf"),
        (rf"local:C:\zq9\{'long' * 20}\m@http://zq9/v1", "m", "local:m"),
        ("local:/zq9/models--a--m/snapshots/1f@http://zq9/v1", "1f", "local:models--a--m/1f"),
        ("agent:python3 /zq9/bot.v2.py --key zq9", "bot.v2", "agent:[withheld]"),
        ("agent:ssh zq9@box.example.com ./bot", "agent", "agent:[withheld]"),
        ("agent:bot --url https://me:zq9@example.com", "agent", "agent:[withheld]"),
        ("agent:nc zq9.example.com 99", "agent", "agent:[withheld]"),
        ("agent:sh -c 'run --token zq9 bot.py'", "agent", "agent:[withheld]"),
        ("python:/zq9/bot.py:Bot", "Bot", "python:Bot"),
        ("remote|Ann at /home/zq9", "Ann at *********", "remote"),
        ("remote|</b> at https://ann.example/x", "</b> at https://ann.example/x", "remote"),
    ],
)
def test_a_public_player_keeps_its_id(spec, name, public):
    player = parse_spec(spec, PRESETS)
    copy = PlayerConfig.model_validate_json(public_player(player).model_dump_json())
    assert (copy.name, copy.spec) == (name, public)
    assert MARK not in copy.model_dump_json()
    assert player_id(copy) == player_id(player)
    assert public_player(copy) == copy and public_spec(copy.spec) == public


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("No answer from http://gpu:80/v1 or 10.0.0.5:80", "No answer from [withheld] or [withheld]"),
        (r"In /srv/a/b, ~/c and D:\e", "In [withheld] [withheld] and [withheld]"),
        ("The key sk-or-v1-0123456789", "The key [withheld]"),
        ("maker/model-4.1 wins 3/4 and/or ties at 1:20", "maker/model-4.1 wins 3/4 and/or ties at 1:20"),
    ],
)
def test_public_text(text, public):
    assert public_text(text) == public


@pytest.mark.parametrize(
    ("asked", "answers"),
    [
        ("default", ["/zq9/qwen3-8b.gguf", "/zq9/llama3-8b.gguf"]),
        ("default", ["/zq9/a/7b.gguf", "/zq9/b/7b.gguf"]),
        ("qwen3", ["/zq9/qwen3-8b/model.gguf", "/zq9/llama3-8b.gguf"]),
    ],
)
def test_models_that_only_their_answers_tell_apart_keep_their_ids(asked, answers):
    player = parse_spec(f"local:{asked}@http://zq9/v1", PRESETS)
    public = [public_model(name, asked) for name in answers]
    original = answering_models(player, [[name] for name in answers])
    copy = answering_models(public_player(player), [[name] for name in public])
    keys = [copy[name][0] for name in public]
    assert keys == [original[name][0] for name in answers] and len(set(keys)) == 2
    assert MARK not in "".join(public) and [public_model(name, asked) for name in public] == public


def test_each_field_that_can_hold_text_has_been_considered():
    """When this fails, decide in records/public.py whether the new field can be private."""
    considered = {
        ModelSettings: "reasoning_effort max_tokens provider prompt key_variable extra_body "
        "system_prompt temperature memory memory_tokens args turn_seconds replica",
        SeatedPlayer: "kind spec name model base_url level script command directory settings withheld "
        "faction handicap system_prompt system_prompt_hash source_hash named_by presets",
        RuntimeConfig: "schema_version interface_version game_id started_at version engine map seed limits "
        "players video camera host key_variables mixed_with forked_from last_turn adjudication batch "
        "public_copy changed_programs stepped reseeds",
        Call: "purpose latency_s usage model provider content reasoning finish_reason format error detail "
        "without reasoning_fields request_hash",
        Decision: "schema_version reply reasoning thoughts notes commands latency_s model provider error "
        "error_detail forfeit turn tick slot stats state_hash briefing results usage waited situation chats",
    }
    for record, fields in considered.items():
        assert set(record.model_fields) == set(fields.split())

import re

import pytest

from decision_ra.errors import Refused
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import parse_spec
from decision_ra.records.config import ModelSettings
from decision_ra.system.secrets import child_environment
from tests.players.table import KEY

ROSTER = """\
[players.Quick]
spec = "sonnet5"
name = "Café Claude"
reasoning_effort = "Low"
max_tokens = 4000
provider = "anthropic"
prompt_file = "prompts/rush.md"
key_variable = "TEAM_KEY"

[players.quicker]
spec = "quick"
max_tokens = 2000

[players.other]
model = "a/b:free"
extra_body = { top_p = 0.9 }

[players.jev]
reasoning_effort = "high"
"""


@pytest.fixture
def load(tmp_path):
    folder = tmp_path / "league"
    (folder / "prompts").mkdir(parents=True)

    def write_and_load(text, encoding="utf-8", newline="\n"):
        (folder / "prompts/rush.md").write_text("Rush.\nAlways.\n", encoding, newline=newline)
        (folder / "roster.toml").write_text(text, encoding, newline=newline)
        return load_roster(folder / "roster.toml")

    return write_and_load


def test_a_roster_adds_presets(load):
    roster = load(ROSTER)
    quick = parse_spec("QUICK", roster)
    assert (quick.spec, quick.name, quick.model) == ("quick", "Café Claude", "anthropic/claude-sonnet-5")
    assert quick.settings == ModelSettings(
        reasoning_effort="low",
        max_tokens=4000,
        provider="anthropic",
        prompt="Rush.\nAlways.",
        key_variable="TEAM_KEY",
    )
    assert roster["quicker"].settings == quick.settings.model_copy(update={"max_tokens": 2000})
    assert (roster["other"].model, roster["other"].settings.extra_body) == ("a/b:free", {"top_p": 0.9})
    assert [roster[preset].name for preset in ("quicker", "other", "jev")] == [
        "quicker",
        "other",
        "Jev Router",
    ]
    assert roster["sonnet5"] == load_roster(None)["sonnet5"]


def test_a_name_in_the_spec_is_the_presets_name(load):
    assert load('[players]\nbot = "agent:./bot|Botty"')["bot"].name == "Botty"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_the_same_however_it_was_saved(load, encoding):
    assert load(ROSTER, encoding, "\r\n") == load(ROSTER)


def test_it_reads_the_same_when_pasted_from_a_web_page(load):
    pasted = ROSTER.replace(" = ", "\u00a0=\u00a0").replace('"quick"', "\u201cquick\u201d")
    assert load(f"```toml\n{pasted}```\n") == load(ROSTER)


def test_the_keys_of_every_entry_are_kept_from_children(load, monkeypatch):
    monkeypatch.setenv("TEAM_KEY", "the-teams-secret")
    load(ROSTER)
    assert "TEAM_KEY" not in child_environment()


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ('spec = "jev"\nreasoning_efort = "low"', "'reasoning_efort'. Did you mean reasoning_effort?"),
        (f'spec = "jev"\napi_key = "{KEY}"', "Did you mean key_variable"),
        (f'spec = "jev"\nkey_variable = "{KEY}"', "never the key"),
        (f'spec = "jev"\nkey_variable = {KEY}', "line 3"),
        ('spec = "jev"\nreasoning_effort = "hard"', "low, medium, high"),
        ('spec = "jev"\nmax_tokens = 0', "whole number"),
        ('spec = "jev"\nmax_tokens = true', "whole number"),
        ('spec = "jev"\nprovider = 3', "provider must be text"),
        ('spec = "jev"\nprompt_file = "gone.md"', "league/gone.md"),
        ('spec = "jev"\nextra_body = { stream = true }', "cannot set 'stream'"),
        ('spec = "jev"\nextra_body = { day = 2026-01-01 }', "no dates"),
        ('spec = "jev"\nmodel = "a/b"', "not both"),
        ('spec = "cpu:easy"\nmax_tokens = 5', "does not apply to cpu"),
        ('spec = "local:m@http://localhost/v1"\nkey_variable = "OPENROUTER_API_KEY"', "never gets"),
        ('spec = "sonet5"', "[players.mine]: There is no player 'sonet5'. Did you mean 'sonnet5'"),
        ('name = "Ann"', "Say who plays"),
        ('spec = "jev"\n[players.MINE]\nspec = "jev"', "twice"),
        ('spec = "jev"\n[player.x]\nspec = "jev"', "unknown key 'player'"),
        ('spec = "jev"\n[players.gpt-5.6]\nspec = "jev"', '[players."gpt-5.6"]'),
    ],
)
def test_a_mistake_is_named(load, entry, words):
    with pytest.raises(Refused, match=re.escape(words)) as refusal:
        load(f"[players.mine]\n{entry}")
    assert KEY not in str(refusal.value)


def test_a_missing_or_outsize_file_is_refused(load, tmp_path):
    with pytest.raises(Refused, match="No such file"):
        load_roster(tmp_path / "gone.toml")
    with pytest.raises(Refused, match="over 1,000,000 bytes"):
        load("#" * 1_000_001)

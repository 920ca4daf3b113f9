from types import SimpleNamespace

import pytest

from decision_ra.records.model_names import is_another_model
from decision_ra.records.result import ModelUse, PlayerResult, Result
from decision_ra.results.summary import warnings
from tests.players.table import Table


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("gpt-4o", "gpt-4o-2024-08-06"),
        ("anthropic/claude-sonnet-5", "anthropic/claude-5-sonnet-20260630"),
        ("google/gemini-3.8-flash:nitro", "models/gemini-3.8-flash-001"),
        ("llama3.2", "llama3.2:latest"),
        ("llama3.2", "C:\\models\\Llama-3.2-3B-Instruct-Q4_K_M.gguf"),
        ("Qwen/Qwen3-8B", "/hub/models--Qwen--Qwen3-8B/snapshots/1a2b"),
        ("/models/Qwen3-8B-Q8_0.gguf", "qwen3"),
        ("~anthropic/claude-latest", "anthropic/claude-sonnet-5"),
        ("openrouter/auto", "openai/gpt-5.6-terra"),
    ],
)
def test_another_name_of_a_model_is_not_another_model(asked, answered):
    assert not is_another_model(asked, answered)


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("gpt-4o", "gpt-4o-mini"),
        ("openai/gpt-5.6-terra", "openai/gpt-5.6-luna"),
        ("qwen3:32b", "/models/Qwen3-8B.gguf"),
        ("llama3.2", "llama3.1"),
    ],
)
def test_another_size_version_or_tier_is_another_model(asked, answered):
    assert is_another_model(asked, answered)


@pytest.mark.parametrize(
    ("spec", "use", "expected"),
    [
        ("jev", {"models": {"x": 1, "y": 1}, "providers": {"A": 1, "B": 1}, "formats": {"schema": 2}}, None),
        ("sonnet5", {"providers": {"A": 1, "B": 1}}, "More than one provider"),
        ("sonnet5", {"models": {"small.gguf": 2}}, "another model answered: small.gguf (2)"),
        ("sonnet5", {"formats": {"schema": 1, "json": 4}}, "changed during the game: schema (1), json (4)"),
        ("sonnet5", {"formats": {"text": 5}}, "without the reply schema"),
    ],
)
def test_the_summary_warns_of_unequal_terms(spec, use, expected):
    llm = ModelUse.model_construct(**{"failures": {}, "models": {}, "providers": {}} | use)
    result = Result.model_construct(players={"a": PlayerResult.model_construct(name="A", turns=0, llm=llm)})
    found = list(warnings(result, SimpleNamespace(players={"a": Table(spec).config})))
    assert [expected in warning for warning in found] == ([True] if expected else [])

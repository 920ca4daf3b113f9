import json

import jsonschema
import pytest

from decision_ra.commander.schema import COMMAND_TYPES, RESPONSE_SCHEMA

FIELDS = RESPONSE_SCHEMA["properties"]["commands"]["items"]["properties"]
UNDERSTOOD_BY_ALL = {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf"}


def nodes(schema=RESPONSE_SCHEMA, depth=1):
    yield schema, depth
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for child in children + ([schema["items"]] if "items" in schema else []):
        yield from nodes(child, depth + 1)


def objects():
    return [node for node, _ in nodes() if node.get("type") == "object"]


def test_openai_rules():
    assert RESPONSE_SCHEMA["type"] == "object"
    assert all(node["required"] == list(node["properties"]) for node in objects())
    assert all(node["additionalProperties"] is False for node in objects())
    assert sum(len(node["properties"]) for node in objects()) <= 5000
    assert max(depth for _, depth in nodes()) <= 10
    assert sum(len(node.get("enum", ())) for node, _ in nodes()) <= 1000


def test_anthropic_rules():
    """No oneOf, $ref, or bounds on numbers, lengths and lists; few unions and optional fields."""
    assert {keyword for node, _ in nodes() for keyword in node} <= UNDERSTOOD_BY_ALL
    assert sum("anyOf" in node or isinstance(node["type"], list) for node, _ in nodes()) <= 16
    assert sum(len(node["properties"]) - len(node["required"]) for node in objects()) <= 24


def test_gemini_rules():
    """Its limits on size and depth are not published, so the schema stays far below any that is."""
    assert len(json.dumps(RESPONSE_SCHEMA)) < 2000
    assert len(objects()) == 2
    assert all(node["type"] == "string" for node, _ in nodes() if "enum" in node)
    assert all(len(node) == 1 for node, _ in nodes() if "anyOf" in node)
    assert all(node["anyOf"][1:] == [{"type": "null"}] for node, _ in nodes() if "anyOf" in node)


def test_the_schema_takes_real_commands_and_no_others():
    def reply(*commands):
        return {
            "thoughts": "",
            "notes": None,
            "commands": [dict.fromkeys(FIELDS) | {"units": []} | c for c in commands],
        }

    jsonschema.Draft202012Validator.check_schema(RESPONSE_SCHEMA)
    jsonschema.validate(
        reply(
            {"type": "deploy", "units": ["mcv"]},
            {"type": "attack", "units": ["7", "e1"], "target": "1004"},
            {"type": "attack", "units": ["army"], "target": "v2rl", "retreat_below": 50},
            *({"type": name} for name in COMMAND_TYPES),
        ),
        RESPONSE_SCHEMA,
    )
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(reply({"type": "nuke"}), RESPONSE_SCHEMA)

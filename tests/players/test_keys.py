import logging
import traceback

import pytest

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.system.secrets import child_environment
from tests.players.table import KEY, Table
from tests.support.chat_server import Raw, completion, error


def test_a_missing_key_is_refused_by_name():
    with pytest.raises(Refused, match="OPENROUTER_API_KEY is not set"):
        Table("sonnet5").check()


@pytest.mark.parametrize("key", [f"Bearer {KEY}", f'"{KEY}"', f"{KEY}\nmore", f"{KEY}é"])
def test_a_mangled_key_is_refused_unseen(monkeypatch, key):
    monkeypatch.setenv("OPENROUTER_API_KEY", key)
    with pytest.raises(Refused, match="Copy it again") as refusal:
        Table().check()
    assert KEY not in str(refusal.value)


def test_a_key_variable_is_used_and_kept_from_children(serve, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", " another-secret\n")
    serve(key="another-secret")
    assert Table(key_variable="OTHER_KEY").play().error is None
    assert "OTHER_KEY" not in child_environment()


def test_a_local_server_gets_no_key_and_nothing_from_openai_variables(serve, monkeypatch):
    server, elsewhere = serve(), serve()
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: ambient\nAuthorization: Bearer ambient")
    for name in ("OPENAI_BASE_URL", "HTTP_PROXY"):
        monkeypatch.setenv(name, elsewhere.url)
    Table(f"local:test/model@{server.url}").play()
    for request in (*server.lookups, *server.requests):
        assert "authorization" not in request.headers
        assert "ambient" not in str(request)
    assert (len(server.requests), elsewhere.requests, elsewhere.lookups) == (1, [], [])


def test_a_local_server_cannot_be_given_the_openrouter_key_by_another_name(serve, monkeypatch):
    server = serve()
    monkeypatch.setenv("COPY", KEY)
    with pytest.raises(Refused, match="never gets"):
        Table(f"local:m@{server.url}", key_variable="COPY").check()


def test_a_redirect_is_not_followed(serve):
    elsewhere = serve()
    redirect = Raw("", 307, {"Location": f"{elsewhere.url}/chat/completions"})
    serve(redirect, gets={"/key": redirect, "/models": redirect})
    with pytest.raises(Suspended):
        Table().play()
    assert (elsewhere.requests, elsewhere.lookups) == ([], [])


@pytest.mark.parametrize("in_preflight", [False, True])
def test_an_echoed_key_is_in_no_record_message_log_or_traceback(serve, caplog, in_preflight):
    caplog.set_level(logging.DEBUG)
    rejection = error(401, f"Bad key {KEY}")
    echoes = [
        error(500, "x" * 280 + KEY, raw=KEY, provider_name=KEY),
        Raw(f"bad: {KEY}", 502),
        completion(KEY, finish_reason=KEY, provider=KEY, reasoning=KEY),
    ]
    serve(rejection, faults=echoes, gets={"/key": rejection} if in_preflight else {})
    table = Table()
    with pytest.raises(ArenaError, match=r"Bad key \[key\]") as failure:
        table.play()
    shown = traceback.TracebackException.from_exception(failure.value).format()
    assert KEY[:14] not in repr([*shown, table.notices, table.ledger.calls, caplog.text])

"""The adapter, with OpenEnv's own client. .ci/check-training installs what these need."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.browser.served import serving
from tests.support.games import ROOT, command

openenv = pytest.importorskip("openenv", reason="needs an install of its own: run .ci/check-training")
DEPLOY = '{"commands": [{"type": "deploy", "units": "mcv"}]}'
REPLIES = (DEPLOY, "Garbage.", {"commands": [{"type": "surrender"}]})


@pytest.fixture(scope="module")
def url():
    with serving("env", "--port", 0, "--sessions", 20) as server:
        yield server.url


def connect(url):
    return openenv.GenericEnvClient(base_url=url).sync()


def test_many_sessions_at_once_each_play_what_is_played_in_process(url):
    from decision_ra.env import RedAlertAction, RedAlertEnv

    def remote(seed):
        with connect(url) as env:
            seen = [env.reset(seed=seed), *(env.step({"reply": reply}) for reply in REPLIES)]
            return [
                (s.observation["briefing"], s.observation["error"], s.reward, s.done) for s in seen
            ], env.state()

    def in_process(seed):
        env = RedAlertEnv()
        seen = [env.reset(seed=seed), *(env.step(RedAlertAction(reply=reply)) for reply in REPLIES)]
        return [(each.briefing, each.error, each.reward, each.done) for each in seen], env.state.model_dump()

    with ThreadPoolExecutor(16) as pool:
        played = list(pool.map(remote, range(16)))
    assert played == list(map(in_process, range(16)))
    steps, state = played[0]
    assert [(bool(error), done) for _, error, _, done in steps] == [(0, 0), (0, 0), (1, 0), (0, 1)]
    assert state["step_count"] == 3 and len({state["map"] for _, state in played}) == 3


def test_a_mistake_is_explained_and_the_session_goes_on(url):
    with connect(url) as env:
        with pytest.raises(RuntimeError, match="Call reset first"):
            env.step({"reply": DEPLOY})
        env.reset(seed=1)
        with pytest.raises(RuntimeError, match="options are seed"):
            env.reset(level=3)
        assert not env.step({"reply": DEPLOY}).done


def test_the_guides_episode_is_played_out_by_scripts(url, capsys):
    code = (ROOT / "docs/guides/train.md").read_text().split("```python\nfrom openenv")[1].split("```")[0]
    exec("from openenv" + code.replace("http://127.0.0.1:8000", url), {})
    assert capsys.readouterr().out in ("0.0\n", "1.0\n")


def test_other_sites_and_names_are_refused(url):
    from websockets.exceptions import InvalidStatus
    from websockets.sync.client import connect as open_socket

    assert httpx.get(f"{url}/health").status_code == 200
    assert httpx.get(f"{url}/health", headers={"Host": "other.test"}).status_code == 400
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(f"{url.replace('http', 'ws')}/ws", origin="http://other.test")


def test_a_taken_port_is_refused(url):
    done = command("env", "--port", url.rpartition(":")[2])
    assert done.returncode == 2 and "Cannot listen" in done.stderr

"""Episodes as an OpenEnv environment, in-process or behind OpenEnv's own server."""

import socket
from functools import partial
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from decision_ra.env.episode import Episode, read_options
from decision_ra.errors import Refused
from decision_ra.match.plan import choose_engine
from decision_ra.players.reply.reader import MAX_REPLY_LENGTH
from decision_ra.system.addresses import LOOPBACK
from decision_ra.version import VERSION


class RedAlertAction(Action):
    reply: str | dict[str, Any] = Field(description="The model's text as it is, or the object that it holds.")


class RedAlertObservation(Observation):
    system_prompt: str = Field(description="The same throughout the episode.")
    briefing: str = Field(description="The user's message for this turn. It is empty at the end.")
    error: str | None = Field(description="Why the last reply could not be read whole.")


class RedAlertEnv(Environment[RedAlertAction, RedAlertObservation, State]):
    """`defaults` are options of `reset`."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, engine: str = "lite", **defaults: Any) -> None:
        super().__init__()
        read_options(**defaults)
        self._engine, self._defaults, self._state = choose_engine(engine), defaults, State()
        self._episode: Episode | None = None

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **options: Any
    ) -> RedAlertObservation:
        given = self._defaults | options | ({} if seed is None else {"seed": seed})
        episode = Episode(read_options(**given), self._engine)
        self.close()
        self._episode, pairing = episode, episode.pairing
        facts = {
            "seed": pairing.seed,
            "map": pairing.map,
            "slot": pairing.slot,
            "opponent": pairing.rung.name,
        }
        self._state = State(episode_id=episode_id, first_turn=episode.game.turn, **facts)
        return self._observe()

    def step(self, action: RedAlertAction, timeout_s: float | None = None, **_: Any) -> RedAlertObservation:
        self.episode.step(action.reply)
        self._state.step_count += 1
        return self._observe()

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise Refused("No episode has begun.", hint="Call reset first, in the same WebSocket session.")
        return self._episode

    @property
    def state(self) -> State:
        return self._state.model_copy()

    def get_metadata(self) -> EnvironmentMetadata:
        return EnvironmentMetadata(name="decision-ra", description="Red Alert, in turns.", version=VERSION)

    def close(self) -> None:
        if self._episode:
            self._episode.game.close()

    def _observe(self) -> RedAlertObservation:
        episode = self.episode
        is_done = episode.reward is not None
        return RedAlertObservation(
            system_prompt=episode.system_prompt,
            briefing="" if is_done else episode.game.turns[episode.slot].briefing,
            error=episode.error,
            done=is_done,
            reward=episode.reward or 0.0,
        )


def serve(listener: socket.socket, sessions: int, engine: str, **defaults: Any) -> None:
    new_env = partial(RedAlertEnv, engine, **defaults)
    app = create_fastapi_app(new_env, RedAlertAction, RedAlertObservation, sessions, env_name="decision_ra")
    guarded = TrustedHostMiddleware(_not_for_pages(app), [LOOPBACK, "localhost"])
    config = uvicorn.Config(
        guarded, log_level="warning", ws_max_size=8 * MAX_REPLY_LENGTH, ws_ping_timeout=None
    )
    uvicorn.Server(config).run([listener])


def _not_for_pages(app: ASGIApp) -> ASGIApp:
    """Any site's page may open a WebSocket to loopback, but it cannot hide its origin."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope.get("headers", ()))
        is_own = b"origin" not in headers or headers[b"origin"].partition(b"//")[2] == headers.get(b"host")
        await (app if is_own else PlainTextResponse("Other sites get no answer.", 403))(scope, receive, send)

    return guarded

"""What the three tools do. A call only waits for the match, so cancelling it changes nothing."""

import asyncio
from contextlib import suppress

from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import Emit, ignore
from decision_ra.match.plan import new_game_id
from decision_ra.mcp_server.answers import continue_call, describe
from decision_ra.mcp_server.game import HostedGame, ServerBudget
from decision_ra.mcp_server.request import (
    GameRequest,
    ServerSettings,
    client_player,
    find_folder,
    is_same_player,
    plan_match,
)
from decision_ra.players.python import read_python_reply
from decision_ra.records.hidden import locate
from decision_ra.system.control import SIGNAL_GRACE_S

LONGEST_WAIT_S = 40
"""Clients give up on a tool after 60 s. A call is promised within 45, even on a busy machine."""
_MOST_LISTED = 3


class ClientSession:
    """Each tool returns the text of its answer, or raises an ArenaError that holds it."""

    def __init__(self, settings: ServerSettings, emit: Emit = ignore) -> None:
        self.settings, self._emit = settings, emit
        self._budget = ServerBudget(settings.max_cost or 0)
        self._games: list[HostedGame] = []
        """The present game is last. Any others have ended, and may be filming."""
        self._is_stopping = False

    async def new_game(self, client: str | None, request: GameRequest, out: str | None = None) -> str:
        if self._is_stopping:
            raise Refused("This server is shutting down.", hint="Connect again.")
        game_id = new_game_id()
        path = find_folder(self.settings.root, out or f"games/{game_id}")
        if self._games and (game := self._games[-1]).is_in_play:
            # The same call again is a retry, or comes from an agent that has lost its context.
            known = [game.request, *([GameRequest.recorded(game.config)] if game.config else [])]
            if conflicts := request.conflicts(*known) + ["out"] * bool(out and path != game.folder.path):
                raise Refused(
                    f"The game in {game.out} is still in play, and has another {' and '.join(conflicts)}.",
                    hint="Call observe to see its turn. To start another game, finish this one first, "
                    'or give it up with the command {"type": "surrender"}.',
                )
            note = "This game was already in play, so no new one was started.\n\n"
        else:
            options = plan_match(
                request, path, game_id, client_player(client, self.settings.name), self.settings
            )
            filming = [game for game in self._games if not game.task.done()]
            same = next((game for game in filming if game.folder.path == path), None)
            game = same or HostedGame(request, options, self.settings, self._budget, self._emit, filming)
            self._games = [*(each for each in filming if each is not game), game]
            is_finished = locate(path).result.exists()
            note = "That folder holds a finished game, so no new one was started.\n\n" * is_finished
        game.rules_were_sent = False
        await _wait(game, _deadline())
        return _answer(game, note, with_game=True)

    async def observe(self, client: str | None, *, rules: bool = False) -> str:
        game = await self._present_game(client)
        await _wait(game, _deadline())
        game.rules_were_sent &= not rules
        return _answer(game, with_game=True, with_rules=rules)

    async def act(
        self, client: str | None, turn: int, commands: object, thoughts: str | None, notes: str | None
    ) -> str:
        deadline, game = _deadline(), await self._present_game(client)
        driver = game.driver
        answer = read_python_reply({"thoughts": thoughts or "", "notes": notes, "commands": commands})
        if not driver.has_offered:  # Until a continued game has caught up, its present turn is unknown.
            await _wait(game, deadline)
        if driver.open_turn and driver.open_turn.turn == turn:
            if answer.error:
                raise Refused(
                    f"{answer.error_detail} Turn {turn} is still open.",
                    hint='Call act again with a list, as in commands=[{"type": "deploy", "units": ["mcv"]}].',
                )
            driver.submit(answer)
        elif problem := _why_not_a_repeat(game, turn, answer.commands):
            raise Refused(f"{problem}, so these commands were not carried out.\n\n{describe(game)}")
        await _wait(game, deadline)
        return _answer(game)

    def stop(self, reason: Suspended, grace_s: float) -> None:
        """Suspend the game and any filming. A signal handler may call it."""
        self._is_stopping = True
        for game in self._games:
            # A client often leaves as soon as it has the result, whose replay is still being checked.
            has_work = game.is_paid if game.is_in_play else not game.folder.metrics.exists()
            game.control.stop(reason, grace_s if has_work else min(grace_s, SIGNAL_GRACE_S))

    async def stopped(self) -> None:
        await asyncio.gather(*(game.task for game in self._games))

    async def _present_game(self, client: str | None) -> HostedGame:
        if self._games:
            return self._games[-1]
        outs = await asyncio.to_thread(self._unfinished_games, client)
        hints = [f"To continue an unfinished game of yours, call {continue_call(out)}." for out in outs]
        hints = hints or ["To continue an earlier game, give its folder as `out`."]
        raise Refused("No game is in play.", hint=" ".join(["Call new_game to start one.", *hints]))

    def _unfinished_games(self, client: str | None) -> list[str]:
        """The newest of those in the default place, since an agent may have forgotten its `out`."""
        player, outs = client_player(client, self.settings.name), []
        for path in sorted(self.settings.root.glob("games/*"), reverse=True):
            with suppress(Refused, OSError):
                if not (folder := locate(path)).result.exists():
                    seated = folder.read_config().players["a"]
                    outs += [f"games/{path.name}"] * is_same_player(seated, player)
            if len(outs) == _MOST_LISTED:
                break
        return outs


def _deadline() -> float:
    return asyncio.get_running_loop().time() + LONGEST_WAIT_S


async def _wait(game: HostedGame, deadline: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            await game.driver.has_news.wait()


def _answer(game: HostedGame, note: str = "", *, with_game: bool = False, with_rules: bool = False) -> str:
    text = describe(game, with_game=with_game, with_rules=with_rules)
    if game.failure and not game.result:
        raise ArenaError(text)
    return note + text


def _why_not_a_repeat(game: HostedGame, turn: int, commands: tuple[object, ...]) -> str | None:
    last, present = game.driver.last, game.driver.open_turn
    if last and last.turn == turn:
        if last.answer.error:
            return f"Turn {turn} has passed its deadline"
        return None if last.answer.commands == commands else f"You already gave other commands in turn {turn}"
    if present:
        return f"The present turn is {present.turn}, not {turn}"
    return f"Turn {turn} is not open" + (f" (your last turn was {last.turn})" if last else "")

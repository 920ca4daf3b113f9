"""What every schedule needs to turn this run's options and the folder's settings into a batch's record."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from decision_ra.batch.options import BatchOptions
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.executor import open_executor
from decision_ra.executor.protocol import AsyncWork, Executor
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import Roster, parse_spec
from decision_ra.players.trust import require_trusted, trust
from decision_ra.records.batch import DEFAULT_MAX_CALLS, BatchRecord, InstallVersion, Plan, TournamentPlan
from decision_ra.records.batch_folder import read_batch
from decision_ra.records.config import Limits, PlayerConfig, key_variables_of
from decision_ra.records.names import distinct_names, entry_id, extended_labels
from decision_ra.records.privacy import public_name

T = TypeVar("T")


class Planning:
    def __init__(
        self, options: BatchOptions, emit: Emit, stack: AsyncExitStack, *, is_dry_run: bool = False
    ) -> None:
        self.options, self.emit, self.is_dry_run = options, emit, is_dry_run
        self.out = options.out or Path(os.devnull)
        """A dry run may have no folder, and must then find no games."""
        stored = read_batch(self.out)
        self.earlier = stored.record if stored else _settings_of(options.like) if options.like else None
        self.is_new = stored is None
        """Then `earlier` is what --like gives."""
        self.known = self.earlier.players if self.earlier else {}
        """Everyone whom the folder has ever entered, by id."""
        self._stack, self._named = stack, set[str]()
        self._executor: Executor | None = None

    async def executor(self) -> Executor:
        """It is opened on first use, so that a mistake is refused before any wait for a cluster."""
        if self._executor is None:
            if self.options.cluster and any(player.traits.is_human for player in self._entrants()):
                raise Refused("A human cannot play on a cluster.", hint="Leave --cluster out.")
            opening = open_executor(self.options.cluster, self.options.jobs)
            self._executor = await self._stack.enter_async_context(opening)
        return self._executor

    async def call(self, work: AsyncWork[T]) -> T:
        """Run it where the games are played."""
        return await (await self.executor()).call(work, self.emit)

    @cached_property
    def roster(self) -> Roster:
        return load_roster(self.options.match.roster)

    def _entrants(self) -> list[PlayerConfig]:
        specs = (*self.options.players, self.options.anchor)
        given = [parse_spec(spec, self.roster) for spec in specs if spec]
        return given or [*(self.earlier.entrants().values() if self.earlier else ())]

    def given_players(self) -> dict[str, PlayerConfig]:
        return self.named([parse_spec(spec, self.roster) for spec in self.options.players])

    def named(self, given: Sequence[PlayerConfig]) -> dict[str, PlayerConfig]:
        """Players that this run's options name, by id."""
        players = by_entry_id(given, self.known)
        self.note_named(players)
        return players

    def note_named(self, players: Mapping[str, PlayerConfig]) -> None:
        """The user has named these in this run. The others come from the folder."""
        self._named.update(players)
        for player in players.values():
            trust(player)

    def require_trusted(self, record: BatchRecord) -> None:
        for key, player in record.entrants().items():
            if key not in self._named:
                require_trusted(player, f"--{key}" if record.kind == "forks" else "--player")

    def record(
        self,
        plan: Plan,
        install: InstallVersion,
        entered: Mapping[str, PlayerConfig],
        limits: Limits | None = None,
    ) -> BatchRecord:
        """An option that is left out keeps its earlier value, except --jobs, --cluster and --max-time.

        `limits` are the defaults of a new batch.
        """
        options, match, earlier = self.options, self.options.match, self.earlier
        for player in entered.values():
            if player.traits.connects:
                raise Refused(
                    f"A {player.kind} player cannot enter a batch, which has to start its players itself.",
                    hint="Play its games with run-match, and give them to `decision-ra rate`.",
                )
        plan, entered = self._one_version_each(plan, entered)
        everyone = self.known | {
            key: each if each.directory else each.anchored() for key, each in entered.items()
        }
        everyone = {
            key: each.model_copy(update={"name": public_name(each)}) for key, each in everyone.items()
        }
        names = distinct_names(everyone)
        players = {key: each.model_copy(update={"name": names[key]}) for key, each in everyone.items()}
        variables = (*match.key_variables, *(earlier.key_variables if earlier else ()))
        return BatchRecord(
            plan=plan,
            install=install,
            players=players,
            labels=extended_labels(earlier.labels if earlier else {}, players),
            entered=tuple(entered),
            limits=match.limits(earlier.limits.model_copy(update={"max_time": None}) if earlier else limits),
            max_calls=options.max_calls or (earlier.max_calls if earlier else DEFAULT_MAX_CALLS),
            video=switch(match.video, bool(earlier and earlier.video)),
            key_variables=key_variables_of([*players.values(), *self.roster.values()], *variables),
            jobs=options.jobs,
            cluster=options.cluster,
            is_sequential=bool(earlier and earlier.is_sequential),
            games=earlier.games if earlier else (),
        )

    def _one_version_each(
        self, plan: Plan, entered: Mapping[str, PlayerConfig]
    ) -> tuple[Plan, dict[str, PlayerConfig]]:
        """An entry keeps its version. A program that is named after a change takes its old entry's place."""
        players = {
            key: each.with_source(old.source_hash)
            if (old := self.known.get(key)) and each.may_be(old)
            else each
            for key, each in entered.items()
        }
        if plan.kind == "forks" or not self.earlier:
            return plan, players
        for key, player in entered.items():
            for old_key, old in self.earlier.entrants().items():
                if key in self._named and key != old_key and old.source_hash and player.is_version_of(old):
                    players.pop(old_key, None)
                    if isinstance(plan, TournamentPlan) and plan.anchor == old_key:
                        plan = plan.model_copy(update={"anchor": key})
                    text = f"The source of {player.name} has changed, so it plays as a new player."
                    self.emit(Notice(f"{text} The earlier version keeps its results.", is_warning=True))
        return plan, players

    def require_same(self, option: str, recorded: object, given: object) -> None:
        """For a setting that a folder keeps for good."""
        if self.earlier and given not in (None, recorded):
            raise Refused(
                f"The {self.earlier.kind} in {self.out} began with {option} {recorded}, not {given}.",
                hint="Leave that option out, or choose another --out.",
            )

    def require_chosen_engine(self, record: BatchRecord) -> None:
        """A new batch must not pay for games on lite that nobody asked for. A dry run only says so."""
        entrants = record.entrants().values()
        paid = [each.name for each in entrants if each.kind == "openrouter" or each.settings.key_variable]
        asked_for_lite = (self.options.match.engine or "").strip().lower() == "lite"
        was_on_lite = self.earlier and self.earlier.install.engine == "lite"
        if was_on_lite or not paid or asked_for_lite or record.install.engine != "lite":
            return
        refusal = Refused(
            f"Paid players ({', '.join(paid)}) would play on the lite engine, whose games are never rated "
            "with OpenRA's.",
            hint="Add --engine lite if you mean that, or set OpenRA up: decision-ra setup",
        )
        if not self.is_dry_run:
            raise refusal
        self.emit(Notice(str(refusal)))


def _settings_of(tournament: Path) -> BatchRecord:
    stored = read_batch(tournament)
    if not stored or stored.record.kind != "tournament":
        raise Refused(f"{tournament} holds no tournament.", hint="Give --like the --out of one.")
    plan = stored.record.plan.model_copy(update={"stage": ()})
    return stored.record.model_copy(update={"plan": plan, "games": (), "is_sequential": False})


def with_handicaps(given: Sequence[PlayerConfig], figures: Sequence[int]) -> list[PlayerConfig]:
    if len(figures) != len(given):
        raise Refused(
            f"--handicap needs a figure for each player that is named: {len(given)}, not {len(figures)}.",
            hint="Give one for each --player in order, and then one for any --anchor. 0 is no handicap.",
        )
    return [player.with_handicap(figure) for player, figure in zip(given, figures, strict=True)]


def by_entry_id(given: Sequence[PlayerConfig], known: Mapping[str, PlayerConfig]) -> dict[str, PlayerConfig]:
    """`known` are those that the folder has."""
    players: dict[str, PlayerConfig] = {}
    for player in given:
        if (twin := players.setdefault(entry_id(player, given, known), player)) is not player:
            raise Refused(
                f"{twin.name} and {player.name} are one player: a player is its model, settings and prompt, "
                "not its name.",
                hint="Enter it once, or give one another --handicap, or other settings in a --roster. "
                "To see the noise, give one replica = 2 there.",
            )
    return players


def switch(given: bool | None, earlier: bool) -> bool:
    return earlier if given is None else given

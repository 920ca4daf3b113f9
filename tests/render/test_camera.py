import random
from itertools import pairwise
from pathlib import Path

import pytest

from decision_ra.engines.tracking import Incident, TrackedActor
from decision_ra.errors import Refused
from decision_ra.records.folder import GameFolder
from decision_ra.render import RenderOptions
from decision_ra.render.camera import Framings, choose_thumbnail, plan_shots, read_action, viewports
from decision_ra.results.history import read_game
from tests.render.games import StagedTracking, shows, write_filmable_game
from tests.support.games import play

CELLS, AREA, SIZE = (104, 48), (1920, 816), (1920, 1080)
END = 3000
WEST, EAST = (20, 30), (80, 16)


def plan(tracking, area=AREA, **given):
    options = RenderOptions(**given)
    action = read_action(tracking, options.view)
    ticks = options.ticks(tracking.end_tick)
    return plan_shots(action, ticks, options.fps, Framings(action.cells, area, options.size))


def film(incidents=(), actors=()):
    """The standard video's viewports, by tick."""
    frames = viewports(plan(StagedTracking(END, incidents, actors)))
    return dict(zip(range(0, END, 5), frames, strict=True))


def losses(place, ticks, value=800):
    return [Incident("loss", tick, "a", *place, value, is_seen=True) for tick in ticks]


def actor(owner, role, place, ticks=range(END + 1), value=2000):
    return TrackedActor(owner, role, *place, value, is_seen=True), ticks


def chaos(seed, end=END, cells=CELLS, owners="ab", seen=(True, False)):
    """Incidents and actors of every kind, around a front that wanders over the map."""
    rng = random.Random(seed)
    front = [(rng.random(), rng.random()) for _ in range(3)]
    incidents, actors = [], []
    for _ in range(40):
        tick, owner = rng.randrange(end), rng.choice(owners)
        leg, share = divmod(2 * tick / end, 1)
        x, y = (
            min(max(old + (new - old) * share + rng.gauss(0, 0.03), 0), 1) * size
            for old, new, size in zip(front[int(leg)], front[int(leg) + 1], cells, strict=True)
        )
        kind = "loss" if rng.random() < 0.95 else "superweapon"
        incidents.append(Incident(kind, tick, owner, x, y, rng.randrange(100, 2000), rng.choice(seen)))
        role = rng.choice(["armed", "armed", "harvester", "building", "base", "defense"])
        actors.append((TrackedActor(owner, role, x, y, 900, rng.choice(seen)), range(tick - 300, tick)))
    return incidents, actors


def test_it_arrives_before_a_fight_stays_until_it_is_decided_and_is_wide_otherwise():
    frames = film(losses(EAST, range(1200, 2001, 100)))
    (shot,) = {frames[tick] for tick in range(1050, 2051, 5)}
    assert shows(shot, *EAST)
    assert shot.scale == 48
    assert not any(frames[tick] for tick in (*range(0, 850, 5), *range(2250, END, 5)))


def test_a_fight_that_is_too_large_for_one_scale_gets_the_other():
    ticks = range(1200, 2001, 100)
    shot = film(losses((50, 16), ticks) + losses((50, 32), ticks))[1500]
    assert shot.scale == 40
    assert shows(shot, 50, 16.2) and shows(shot, 50, 31.8)


def test_what_happens_at_once_is_ranked():
    now = range(1300, 1700)
    ranking = [
        lambda place: ([Incident("superweapon", 1500, "a", *place, 0, is_seen=True)], []),
        lambda place: (losses(place, [1450, 1500, 1550], 1500), []),
        lambda place: (
            [],
            [actor("a", "harvester", place, now, 8000), actor("b", "armed", place, now, 8000)],
        ),
    ]
    for more, less in pairwise(ranking):
        for first, second in (WEST, EAST), (EAST, WEST):
            incidents, actors = (one + other for one, other in zip(more(first), less(second), strict=True))
            assert shows(film(incidents, actors)[1500], *first)


def test_a_raid_is_shown_even_if_nothing_dies():
    now = range(1200, 2400)
    assert shows(film([], [actor("a", "harvester", EAST, now), actor("b", "armed", EAST, now)])[1800], *EAST)


def test_armies_are_watched_as_they_close_but_not_while_they_only_face_each_other():
    armies = [actor("a", "armed", (46, 24), value=9000), actor("b", "armed", (54, 24), value=9000)]
    frames = film(losses((50, 24), [2000]), armies)
    assert not any(frames[tick] for tick in range(0, 1400, 5))
    assert shows(frames[1600], 46, 24) and shows(frames[1600], 54, 24)


def test_each_base_is_visited_early_and_so_is_an_expansion():
    yards = [
        actor("a", "base", WEST),
        actor("b", "base", EAST),
        actor("b", "base", (60, 38), range(2400, END)),
    ]
    frames = film([], yards)
    assert shows(frames[750], *WEST) and shows(frames[1350], *EAST) and shows(frames[2450], 60, 38)
    assert frames[0] is frames[1900] is None


def test_a_long_trickle_of_losses_is_broken_by_wide_shots():
    shots = plan(StagedTracking(15_000, losses(EAST, range(0, 15_000, 150), 100)), fps=3)
    assert 2 <= sum(shot.viewport is None for shot in shots) <= 5
    assert sum(shot.frames for shot in shots if shot.viewport) > 0.8 * 300


@pytest.mark.parametrize(
    ("cells", "area", "given"),
    [
        (CELLS, AREA, {}),
        (
            CELLS,
            (1080, 1152),
            {"size": (1080, 1920), "speed": 2, "fps": 25, "from_tick": 900, "to_tick": 1900},
        ),
        ((128, 128), (2720, 2048), {"size": (3840, 2160), "fps": 120}),
        ((58, 58), (224, 168), {"size": (320, 180), "fps": 7}),
        ((30, 22), AREA, {}),
        (CELLS, AREA, {"fps": 1}),
    ],
)
def test_every_plan_keeps_the_rules(cells, area, given):
    options, pans = RenderOptions(**given), 0
    for seed in range(4):
        shots = plan(StagedTracking(END, *chaos(seed, cells=cells), cells), area, **given)
        frames = viewports(shots)
        assert len(frames) == len(options.ticks(END))
        assert min(shot.frames for shot in shots) >= 3 * options.fps
        assert len({view.scale for view in frames if view}) in (1, 2)
        for left, top, scale in set(filter(None, frames)):
            assert scale >= 40 * min(options.size) / 1080
            assert 0 <= left <= cells[0] * scale - area[0] and 0 <= top <= cells[1] * scale - area[1]
        for before, shot in pairwise(shots):
            assert before.viewport != shot.viewport
            if shot.pan_frames:
                assert shot.pan_frames < options.fps
                assert before.viewport.scale == shot.viewport.scale
                pans += 1
            elif before.viewport and shot.viewport:
                assert overlap(before.viewport, shot.viewport, area) < 0.41
    assert pans or options.fps == 1 or cells == (30, 22)


def overlap(old, new, area):
    share = 1
    for axis, pixels in enumerate(area):
        start = max(view[axis] / view.scale for view in (old, new))
        end = min((view[axis] + pixels) / view.scale for view in (old, new))
        share *= max(0, end - start) * old.scale / pixels
    return share


def test_a_pan_eases_in_and_out():
    moving = [
        each
        for step in range(2)
        for each in losses((40 + 18 * step, 24), range(1500 * step, 1500 * step + 1350, 50))
    ]
    lefts = [view.left for view in film(moving).values()]
    moves = [after - before for before, after in pairwise(lefts) if after != before]
    assert 15 < len(moves) < 30
    assert 0 < max(moves[0], moves[-1]) < max(moves) / 5


@pytest.mark.parametrize("given", [{"to_tick": 1}, {"to_tick": 440}, {"speed": 1000}])
def test_a_video_under_three_seconds_is_one_shot(given):
    (shot,) = plan(StagedTracking(END, *chaos(1)), **given)
    assert shot.frames == len(RenderOptions(**given).ticks(END))


@pytest.mark.parametrize(("view", "enemy"), ["ab", "ba"])
def test_what_a_side_did_not_see_changes_no_shot(view, enemy):
    incidents, actors = chaos(7, seen=[True])
    plain = StagedTracking(END, incidents, actors)
    through_fog, without_fog = plan(plain, view=view), plan(plain)
    for seed in range(2):
        hidden_incidents, hidden_actors = chaos(seed, owners=enemy, seen=[False])
        # Nor does a side know what its enemy sees.
        changed = StagedTracking(
            END,
            [each._replace(is_seen=each.owner != view) for each in incidents] + hidden_incidents,
            hidden_actors + [(each._replace(is_seen=each.owner != view), ticks) for each, ticks in actors],
        )
        assert plan(changed, view=view) == through_fog
        assert plan(changed) != without_fog


def thumbnail(folder, incidents=(), actors=()):
    action = read_action(StagedTracking(END, incidents, actors))
    return choose_thumbnail(read_game(folder.path), action, Framings(CELLS, AREA, SIZE))


def test_the_thumbnail_is_the_height_of_the_decisive_fight(tmp_path):
    fight = losses(EAST, [1420], 200) + losses(EAST, [1550, 1552])
    tick, viewport = thumbnail(
        write_filmable_game(tmp_path, END, fight_at=1500), fight + losses(WEST, [500], 5000)
    )
    assert 1552 < tick < 1560
    assert shows(viewport, *EAST)


def test_without_a_fight_the_thumbnail_is_a_skirmish_or_the_winners_base(tmp_path):
    folder, bases = (
        write_filmable_game(tmp_path, END, fight_at=END),
        [actor("a", "base", WEST), actor("b", "base", EAST)],
    )
    tick, viewport = thumbnail(folder, losses((50, 20), [700], 100), bases)
    assert tick == 705 and shows(viewport, 50, 20)
    tick, viewport = thumbnail(folder, [], bases)
    assert tick == END and shows(viewport, *WEST)


def test_a_match_keeps_its_camera_until_it_is_given_another():
    def camera(**options):
        play(max_ticks=30, **options)
        return GameFolder(Path("game")).read_config().camera

    with pytest.raises(Refused, match=r"--camera cannot be 'drone'.*auto or map"):
        camera(camera="drone")
    assert camera(camera="Map") == "map"
    assert camera(resume=True) == "map"
    assert camera(resume=True, camera="auto") == "auto"

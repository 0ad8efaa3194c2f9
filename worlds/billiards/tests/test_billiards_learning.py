"""Players as learners."""

import cmath
import math

import numpy as np
import pytest
from episodes import at_random, check_one_digest, close_to, entities, living, play, steps
from muster import Batch, Place

LENGTH, WIDTH, DIAMETER, BAULK_LINE, D_RADIUS = 3.569, 1.778, 0.0525, 0.737, 0.292
QUICK = {f"agents.{player}.settings": {"trials": 10, "think_s": 0} for player in ("white", "yellow")}


def potter(observation, _):
    """Cuts the red towards the pocket that needs the least cut."""
    cue, red = (complex((x + 1) * LENGTH / 2, y * WIDTH / 2) for x, y in (observation[3:5], observation[6:8]))
    cue = complex(BAULK_LINE, 0) if observation[1] else cue
    inset = DIAMETER / 2
    pockets = [complex(x, side * (WIDTH / 2 - inset)) for x in (inset, LENGTH / 2, LENGTH - inset) for side in (-1, 1)]
    pocket = min(pockets, key=lambda pocket: abs(cmath.phase((pocket - red) / (red - cue))))
    contact = red - DIAMETER * (pocket - red) / abs(pocket - red)
    return [cmath.phase((contact - cue) / (red - cue)) / math.pi, 0.5, -1, 0]


def level(amount, typical=50):
    return amount / (abs(amount) + typical)


def lie(ball):
    x, y, _ = ball["position"]
    return [0, 0, 0] if ball["details"]["potted"] else [1, 2 * x / LENGTH - 1, 2 * y / WIDTH]


def test_the_striker_alone_acts_and_sees_what_the_scene_and_the_metrics_say():
    strikers = set()
    with Batch("billiards", changes={"settings.scoring.target_score": 1000}, max_steps=25) as batch:
        for _ in steps(batch, lambda seen, mask: potter(seen, mask) if seen[18] < 0.1 else [0.4, 0, 0, 0]):
            assert sorted(batch.status[0]) == [Place.ACTS, Place.WAITS]
            scene, metrics = entities(batch), batch.metrics()
            board = [metrics["current_break"], metrics["strokes"]]
            for place, name in living(batch):
                rival, acts = "yellow" if name == "white" else "white", batch.status[0, place] == Place.ACTS
                strikers |= {name} if acts else set()
                cue, red, other = (complex(*scene[ball]["position"][:2]) for ball in (name, "red", rival))
                expected = [acts, scene[name]["details"]["in_hand"], *lie(scene[name]), *lie(scene["red"])]
                expected += lie(scene[rival])
                line = (red - cue) / abs(red - cue) if lie(scene[name])[0] else 1
                on_table, diagonal = lie(scene[name])[0], math.hypot(LENGTH, WIDTH)
                both = on_table * lie(scene[rival])[0]
                expected += [line.real, line.imag, on_table * abs(red - cue) / diagonal]
                expected += [both * abs(other - cue) / diagonal, both * cmath.phase((other - cue) / line) / math.pi]
                expected += map(level, [metrics["score"][name], metrics["score"][rival], *board])
                assert batch.observations[0, place, :20] == close_to(expected)
            balls = [scene[ball] for ball in ("white", "yellow", "red")]
            expected = [batch.status[0, 0] == Place.ACTS]
            expected += [number for ball in balls for number in (*lie(ball), ball["details"]["in_hand"])]
            expected += map(level, [*metrics["score"].values(), *board])
            assert batch.state()[:17] == close_to(expected)
    assert strikers == {"white", "yellow"}


def test_the_referees_variables_are_seen():
    rule = "stopped -> hazard_run = 30"
    with Batch("billiards", changes={"settings.protocol.zz": rule}, max_steps=1) as batch:
        play(batch, lambda *_: [1, -1, 0, 0])
        assert list(batch.observations[0, 0, 20:]) == [0, 0, 0.75]


@pytest.mark.parametrize("side", ["white", "yellow"])
def test_a_script_scores_more_than_chance_and_the_rewards_add_up_to_the_lead(side):
    scores, rival = [], "yellow" if side == "white" else "white"
    changes = {"settings.scoring.stroke_limit": 30, f"agents.{rival}.settings": {"kind": "random", "think_s": 0}}
    with Batch("billiards", side, 2, changes=changes) as batch:
        for policy in (potter, at_random(batch)):
            batch.reset(1)
            before = [batch.metrics(copy)["score"] for copy in range(2)]
            rewards = play(batch, policy)
            after = [batch.metrics(copy)["score"] for copy in range(2)]
            assert batch.terminated.all()
            assert list(rewards[:, 0]) == [
                end[side] - end[rival] - (start[side] - start[rival]) for start, end in zip(before, after, strict=True)
            ]
            scores.append(sum(end[side] for end in after))
    assert scores[0] > max(scores[1], 0)


@pytest.mark.parametrize(
    ("back", "across", "expected"),
    [
        (-1, 0, (0.4, 0)),
        (0, -0.5, (0.4 - 0.125, -0.125)),
        (1, 1, (0.4 - 0.25 / 2**0.5, 0.25 / 2**0.5)),
        (-1, -0.5, (0.4, 0)),
    ],
    ids=["on the line", "within", "beyond the arc", "on another ball"],
)
def test_only_a_ball_in_hand_is_placed_and_only_on_a_free_point_of_the_d(back, across, expected):
    with Batch("pinball") as batch:
        batch.reset(1)
        for _ in range(2):
            batch.step(np.tile([0, -1, back, across], (1, 2, 1)))
            if batch.metrics()["strokes"] == 1:
                assert entities(batch)["white"]["position"][:2] == pytest.approx([0.4, -0.125], abs=1e-9)
                assert batch.observations[0, 1, 1] == 1
        assert entities(batch)["yellow"]["position"][:2] == pytest.approx(expected, abs=1e-9)


def test_a_stroke_goes_as_far_as_its_speed_and_at_its_angle_from_the_red():
    changes = {"settings.balls.white.at": [1, 0], "settings.balls.red.at": [1, -0.5]}
    with Batch("billiards", changes=changes, max_steps=1) as batch:
        play(batch, lambda *_: [0.5, -0.75, 0, 0])
        assert entities(batch)["white"]["position"][:2] == pytest.approx([1 + (6 / 8 - 0.02) / math.log(2), 0])


def test_pinball_is_played_to_its_end_and_what_one_gains_the_other_loses():
    with Batch("pinball") as batch:
        rewards, metrics = play(batch, at_random(batch)), batch.metrics()
    lead = metrics["score"]["white"] - metrics["score"]["yellow"]
    assert metrics["strokes"] == 10 and lead != 0 and list(rewards[0]) == [lead, -lead]


@pytest.mark.unsanitized
def test_an_episode_has_one_digest(muster):
    check_one_digest(muster, "billiards", ["yellow"], 3, QUICK)

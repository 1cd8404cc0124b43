"""What lesson 7 says about its own results. Live ones get thresholds, as processors differ."""

import numpy as np
import pytest
from lessons import at, run_lesson, solved

import ttt


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("07_policy_gradient")


def test_reinforce_learns_to_win(lesson):
    for seed in range(3):
        theta = lesson.reinforce(50_000, seed)
        assert ttt.evaluate(ttt.random_player, lesson.policy_of(theta)).o_win > 0.85


def test_the_theorem_agrees_with_nudging_for_any_table(lesson):
    rng = np.random.default_rng(0)
    theta = np.zeros_like(lesson.untrained)
    turns = [s for s in lesson.boards if s.to_move == "O"]
    theta[[lesson.row[s] for s in turns]] = rng.normal(size=(len(turns), 9))
    gradient, _ = lesson.exact_gradient(theta)
    for s in (turns[0], turns[40], turns[700]):
        slope = lesson.nudged_slope(theta, s, s.moves[0])
        assert slope != 0 and gradient[lesson.row[s], s.moves[0]] == pytest.approx(slope, 1e-3)


def test_how_well_a_sample_points(lesson):
    cosines = {n: at(lesson.aims, n, "cosine") for n in (100, 1_000, 10_000, 100_000)}
    assert cosines[100]["G"] < 0.25 and cosines[1_000]["G"] < 0.5 < cosines[10_000]["G"]
    assert all(0 < row["G − v(s)"] - row["G"] < 0.06 for row in cosines.values())
    assert cosines[10_000]["G + 5"] < cosines[1_000]["G"] < cosines[100_000]["G + 5"] < 0.7


def test_plain_self_play_collapses(lesson):
    assert lesson.card.o.loss > 0.33 and lesson.boards_met(lesson.plain) < 150
    ends = lesson.bonuses.query("beta == 0 and games == 40000")
    assert ends.o_loss.min() > 0.39 and ends["boards met"].max() < 100


def test_the_exercises_step_trains_the_same_network(lesson):
    mine = lesson.actor_critic(500, step=solved("7.4", **vars(lesson)))
    for a, b in zip(mine.network.weights, lesson.actor_critic(500).network.weights):
        np.testing.assert_allclose(a, b, atol=1e-4)


def test_the_bonus_is_the_gradient_of_the_entropy(lesson):
    scores, seen = np.array([[0.3, -1, 2, 0, 0, 1, 0.5, 0, -2]]), []

    class Recorder:
        backward, step = seen.append, id

    def entropy(scores):
        pi = ttt.nn.softmax(scores)
        return -(pi * np.log(pi)).sum()

    lesson.climb(Recorder, Recorder, ttt.nn.softmax(scores), [0], np.zeros(1), np.zeros(1), 1)
    slopes = [(entropy(scores + 1e-6 * nudge) - entropy(scores)) / 1e-6 for nudge in np.eye(9)]
    assert -seen[0][0, :9] == pytest.approx(slopes, abs=1e-5)


def test_the_entropy_slider(lesson):
    ends = lesson.bonuses.query("games == 40000").groupby("beta")
    losses, met = ends.o_loss.median(), ends["boards met"].median()
    assert round(losses[0], 1) == 0.5 and round(losses[0.3], 2) == 0.01 == round(losses.min(), 2)
    assert round(losses[3] / losses[0.3]) == 3 and not lesson.bonuses.unbeatable.any()
    assert met[0.03] < 50 and met[0.3] > 1_500 and met[3] > 0.95 * lesson.boards_met(lesson.newborn)


def test_what_ppo_buys(lesson):
    safe = lesson.runs.groupby(["method", "games"]).unbeatable.sum()
    assert (safe["PPO", 40_000], safe["one step", 40_000], safe["one step", 80_000]) == (10, 0, 9)
    blunders, losses = (at(lesson.runs, 10_000, column) for column in ("blunders", "o_loss"))
    assert 1 < blunders["PPO"] / at(lesson.runs, 40_000, "blunders")["one step"] < 1.25
    assert blunders["PPO with no clip"] == pytest.approx(blunders["PPO"], 0.05)
    assert blunders["ten passes"] / blunders["ten passes with no clip"] == pytest.approx(0.75, 0.05)
    assert losses["ten passes"] >= losses["ten passes with no clip"]
    card = ttt.report(lesson.agent)
    assert card.blunders < 90 and card.o.loss < 0.005


def test_fine_tuning_wins_more_and_loses_the_proof(lesson):
    by_games = lesson.tuned.groupby("games")
    wins, safe = by_games.o_win.median(), by_games.unbeatable.sum()
    assert round(wins[0], 2) == 0.88 and wins[20_000] == pytest.approx(lesson.ceiling, abs=0.003)
    assert (safe[0], safe[2_500], safe[20_000]) == (10, 5, 3)
    ends = lesson.tuned.query("games == 20000")
    assert np.ptp(ends.groupby("unbeatable").o_win.median()) < 0.002
    assert round(lesson.tuned.query("not unbeatable").o_loss.median(), 3) == 1 / 500
    start, cnn = lesson.fine_tune(0), ttt.load("cnn")
    assert all(start(s) == cnn(s) for s in lesson.boards[:500])
    assert ttt.report(lesson.fine_tune(1_000)).o.win > 0.85

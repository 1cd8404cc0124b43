"""What lesson 6 says about its own results. Live ones get thresholds, as processors differ."""

import numpy as np
import pytest
from lessons import at, run_lesson, solved

import ttt
from tools.learners import learners_of
from ttt.truth import solver


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("06_deep_q")


def test_five_weights_learn_the_rules_of_thumb_and_cant_see_the_trap(lesson):
    for seed in range(10):
        w = lesson.linear_q(1_000, seed)
        table = {s: {a: w @ lesson.features(s, a) for a in s.moves} for s in lesson.boards}
        card = ttt.report(ttt.load(table))
        assert (w.argmax(), w.argmin()) == (1, 3) and not card.unbeatable and card.o.loss < 0.05
    assert (ttt.minimax(lesson.trap)[2], ttt.minimax(lesson.trap)[1]) == (-1, 0)
    assert np.array_equal(lesson.features(lesson.trap, 2), lesson.features(lesson.trap, 1))


def test_the_corridor_and_the_triad(lesson):
    semi, full = lesson.walked.iloc[50]
    assert semi > 0.99 and full < 0.5
    ends = lesson.rounds.iloc[-1]
    assert ends["all three"] > 10 and (ends.drop("all three") < 2).all()
    assert round(ends["no sharing"], 1) == 1.8
    assert lesson.two_states(gamma=0.49)[-1] < 1 < lesson.two_states(gamma=0.51)[-1]


def test_the_exact_values_agree_with_minimax(lesson):
    assert np.array_equal(np.sign(lesson.exact), solver.true_results())
    assert {1, -0.9, 0.81} <= set(lesson.exact.round(6))


def test_the_values_close_in_and_the_wins_come_first(lesson):
    early, middle, late = lesson.snapshots.values()
    errors = [abs(values - lesson.exact) for values in (early, middle, late)]
    assert errors[0].mean() > errors[1].mean() > errors[2].mean() and errors[2].mean() < 0.15
    for seed in range(5):
        error = abs(
            lesson.dqn(2_500, seed).network.forward(lesson.planes)[lesson.legal] - lesson.exact
        )
        assert error[lesson.exact == 1].mean() < error[lesson.exact == -0.9].mean()
    card = ttt.report(lesson.agent)
    assert card.blunders < 70 and card.o.loss < 0.01


def test_the_exercises_step_trains_the_same_network(lesson):
    mine = lesson.dqn(500, step=solved("6.4", **vars(lesson)))
    np.testing.assert_equal(mine.network.weights, lesson.dqn(500).network.weights)


def test_the_ablations(lesson):
    safe, blunders = (
        at(lesson.ends, 40_000, *how) for how in (("unbeatable", "sum"), ["blunders"])
    )
    assert safe["the whole recipe"] >= 9 and safe["no mask in the target"] == 0
    assert list(blunders.sort_values().index[2:]) == list(lesson.ABLATIONS)[2:]
    assert 0.7 < blunders["no target network"] / blunders["the whole recipe"] <= 1
    whole, even, short, none = blunders[["the whole recipe", *list(lesson.ABLATIONS)[2:5]]]
    assert 0.6 < whole / even < 0.75 and none > 3 * whole and none - short > (none - whole) / 2
    assert at(lesson.ends, 40_000, "o_loss")["no mask in the target"] == pytest.approx(0.25, 0.1)


def test_the_precomputed_runs_are_of_todays_code(lesson):
    """So early in a run, processors have not yet drifted apart."""
    seen = {}

    def watch(played, network):
        seen[played] = lesson.overestimates(network)["overestimate"]
        if played == 1_000:
            raise StopIteration

    with pytest.raises(StopIteration):
        lesson.dqn(watch=watch)
    stored = lesson.curves.query("method == 'the whole recipe' and seed == 0 and games == 1000")
    assert seen[1_000] == pytest.approx(stored.overestimate.item(), abs=0.02)


def test_the_network_beside_the_table(lesson):
    early, late = (at(lesson.duel, games, "blunders") for games in (5_000, 40_000))
    assert early["network"] < early["table"] / 2 and late["table"] < late["network"]
    assert at(lesson.duel, 40_000, "unbeatable", "sum").min() >= 8
    halfway = at(lesson.duel, 20_000, "unbeatable", "sum")
    assert halfway["table"] < halfway["network"] <= 3
    network, table = lesson.costs.loc["network"], lesson.costs.loc["table"]
    assert network["right there"] == pytest.approx(6 / 7, abs=0.02) and table["right there"] < 0.5
    assert table["numbers kept"] < network["numbers kept"] and table.seconds < network.seconds


def test_double_dqn_changes_nothing_here(lesson):
    assert at(lesson.pair, 1_000, "overestimate").tolist() == pytest.approx([0.25] * 2, abs=0.02)
    assert (at(lesson.pair, 1_000, "of a random move") > 0.24).all()
    assert at(lesson.pair, 10_000, "overestimate").abs().max() < 0.02


@pytest.mark.parametrize(
    ("name", "notebook"), [("dqn", "06_deep_q"), ("ppo", "07_policy_gradient")]
)
def test_a_learner_needs_no_solver_and_its_shipped_agent_is_safe(name, notebook, monkeypatch):
    learn = getattr(learners_of(notebook), name)
    with monkeypatch.context() as patch:
        for truth in ("minimax", "report", "evaluate", "best_response", "perfect_player"):
            patch.setattr(ttt, truth, None)
        assert learn(500).name == name
    shipped = ttt.load(name)

    def near_the_top(board):
        """So that no processor's rounding can change the verdict."""
        values = shipped.values(board)
        return [a for a in values if values[a] > max(values.values()) - 1e-4]

    assert ttt.report(near_the_top).unbeatable

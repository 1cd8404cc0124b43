import pytest

import ttt


def test_a_round_robin_is_exact_ranked_and_survives_a_bad_file(tmp_path, capsys):
    ttt.save(ttt.train("td", 0), tmp_path / "blank.json")
    ttt.save(ttt.load("champion"), tmp_path / "champion.json")
    ttt.save(ttt.load("cnn"), tmp_path / "cnn.npz")
    (tmp_path / "broken.json").write_text("{")
    table = ttt.tournament(tmp_path)
    assert list(table.index) == list(table.columns) == ["champion", "cnn", "blank"]
    assert table.loc["champion", "cnn"] == 0 and table.loc["blank", "champion"] < -0.9
    assert "broken.json" in capsys.readouterr().out
    [image] = ttt.plot.round_robin(table).axes[0].images
    assert (image.get_array() == table.to_numpy()).all()


def test_students_own_folders_are_searched_but_not_hidden_ones(tmp_path):
    for name in ("first", "second", ".ipynb_checkpoints"):
        (tmp_path / name).mkdir()
        ttt.save(ttt.load("td"), tmp_path / name / "agent.json")
    assert list(ttt.tournament(tmp_path).index) == ["first/agent.json", "second/agent.json"]


def test_an_empty_folder(tmp_path):
    with pytest.raises(ValueError, match="no agents"):
        ttt.tournament(tmp_path)


def test_a_dict_is_ranked_with_scores_ties_and_copies(capsys):
    entries = {
        "b <i>": lambda board: board.moves,
        "borrowed": ttt.load("champion"),
        "broken": lambda board: 4,
        "a": ttt.random_player,
        "rules": ttt.rule_player,
    }
    table = ttt.tournament(entries)
    assert "Left out broken" in capsys.readouterr().out
    board = table.leaderboard
    assert list(board.index) == list(table.index) == ["borrowed", "rules", "b <i>", "a"]
    assert (table.index.name, table.columns.name) == ("as X", "as O")
    assert board["rank"].tolist() == [1, 2, 3, 3] and board.tied.tolist() == [0, 0, 1, 1]
    assert list(board.note) == ["plays as the shipped champion", "", "plays as a", "plays as b <i>"]
    assert board.score["a"] == pytest.approx((table.loc["a"].sum() - table["a"].sum()) / 6)
    assert "=3</b>" in table._repr_html_() and "b &lt;i&gt;" in table._repr_html_()


def test_long_names_lose_what_they_share():
    names = [
        f"Homework 3 submissions/{who}_assignsubmission_file/agent.json" for who in ("Al", "Amy")
    ]
    table = ttt.tournament(dict.fromkeys(names, ttt.random_player))
    assert list(table.index) == names and ">Amy <" in table._repr_html_()


def test_a_backup_does_not_take_the_place_of_its_original(tmp_path):
    for file, name in {"a.json": "champion", "a.npz": "cnn", "a.json.bak": "td"}.items():
        ttt.save(ttt.load(name), tmp_path / file)
    notes = ttt.tournament(tmp_path).leaderboard.note
    assert set(notes.index) == {"a.json", "a.npz", "a.json.bak"}
    assert notes["a.json"] == "plays as the shipped champion"

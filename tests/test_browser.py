"""The course in a real JupyterLab, on the first day and on the second."""

import pytest
from jupyter import command, kernel_call, lab_page, wait_until_idle, write_notebook


def test_a_whole_game_by_mouse_and_keyboard(tmp_path):
    write_notebook(tmp_path / "game.ipynb", "import ttt\nttt.play(lambda board: board.moves[0])")
    with lab_page(tmp_path, "game.ipynb") as page:

        def square(name):
            return page.get_by_role("button", name=name, exact=True)

        command(page, "notebook:run-all-cells")
        square("centre, empty").dblclick()
        square("top left, O").wait_for()

        square("centre, X").focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        square("middle right, X").wait_for()
        square("top middle, O").wait_for()
        assert page.locator(".ttt-board svg .O").count() == 2  # the double click got one reply

        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Space")
        page.get_by_text("You 1 · Agent 0 · Draws 0").wait_for()
        assert page.locator(".ttt-status").inner_text() == "You win."
        assert page.locator(".ttt-board svg .line").count() == 1

        square("centre, X").focus()
        for key, reached in (("Up", "top middle"), ("Left", "top left"), ("Left", "top left")):
            page.keyboard.press(f"Arrow{key}")
            assert page.evaluate("document.activeElement.textContent").startswith(reached)
        for key in ("Down", "Down", "Down", "Right"):
            page.keyboard.press(f"Arrow{key}")
        assert page.evaluate("document.activeElement.textContent") == "bottom middle, empty"

        square("Play as O").click()
        square("top left, X").wait_for()


SECOND_DAY = [
    "import time, ttt\nttt.play(ttt.rule_player)",
    "ttt.replay([0, 4])",
    "def draw(line=(0, 4)):\n"
    "    for _ in ttt.progress_bar(range(1000 * (line == (1, 2)))): time.sleep(0.1)\n"
    "    return ttt.plot.game(line)\n"
    "ttt.sliders(draw, line=[(0, 4), (1, 2)])",
    "for _ in ttt.progress_bar(range(30)): time.sleep(0.1)",
]


def test_interrupt_restart_save_and_come_back(tmp_path):
    write_notebook(tmp_path / "day.ipynb", *SECOND_DAY)
    with lab_page(tmp_path, "day.ipynb", height=2000) as page:
        command(page, "notebook:run-all-cells")
        wait_until_idle(page)
        assert page.locator("progress").count() == page.locator(".ttt-stopped:visible").count() == 0

        page.locator(".noUi-handle").press("ArrowRight")
        page.wait_for_timeout(1500)
        kernel_call(page, "interrupt")
        page.get_by_text("Not drawn for line = (1, 2): stopped.").wait_for()
        page.locator(".widget-readout", has_text="(0, 4)").wait_for()

        kernel_call(page, "restart")
        page.locator(".ttt-stopped:visible").nth(2).wait_for()
        assert page.locator(".ttt-live button:visible, .ttt-live img:visible").count() == 0
        command(page, "docmanager:save")

    with lab_page(tmp_path, "day.ipynb", height=2000) as page:
        page.locator(".jp-OutputArea img").nth(2).wait_for()
        assert page.locator(".jp-OutputArea-child").count() == 3
        assert page.get_by_text("model not found").count() == 0


def test_a_large_board_fits_a_small_projector_beside_the_sidebar(tmp_path):
    write_notebook(tmp_path / "arena.ipynb", "import ttt\nttt.arena(large=True)")
    with lab_page(tmp_path, "arena.ipynb", height=720) as page:
        command(page, "notebook:run-all-cells")
        page.get_by_role("checkbox", name="Show its thinking").check()
        page.get_by_role("button", name="Play as O").click()
        page.locator(".ttt-aside").wait_for()
        assert page.locator(".ttt-players").inner_text().split() == ["X:", "champion", "O:", "you"]
        assert page.locator(".jp-FileBrowser").is_visible()
        room = page.locator(".jp-Notebook").bounding_box()
        arena, board, panel = (
            page.locator(part).first.bounding_box()
            for part in (".ttt-live", ".ttt-board", ".ttt-panel")
        )
        assert arena["height"] < room["height"] and board["width"] > 400
        assert panel["y"] == pytest.approx(board["y"], abs=5)
        assert panel["x"] + panel["width"] < room["x"] + room["width"]


def test_connect_four_by_mouse_and_keyboard(tmp_path):
    write_notebook(tmp_path / "four.ipynb", 'import ttt\nttt.play(ttt.load("connect_four"))')
    with lab_page(tmp_path, "four.ipynb") as page:
        command(page, "notebook:run-all-cells")
        squares = page.locator(".ttt-squares button")
        squares.nth(2).click()
        page.locator(".ttt-board svg .O").wait_for()
        assert squares.nth(17).text_content().endswith(", X")
        drawn, button = (p.nth(17).bounding_box() for p in (page.locator("svg .square"), squares))
        assert all(drawn[side] == pytest.approx(button[side], abs=4) for side in drawn)
        page.keyboard.press("ArrowDown")
        assert page.evaluate("document.activeElement.textContent") == squares.nth(7).text_content()

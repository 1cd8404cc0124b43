// <ttt-board>: the notebooks' playing board, replay and arena, with no kernel.
// It has the widgets' class names, so that board.css and arrows.js serve both.
(() => {
  const { lines, winner, moves, toMove, play, after, result, load } = tttGame;
  const OTHER = { X: "O", O: "X" };
  const NAMES = ["top left", "top middle", "top right", "middle left", "centre", "middle right"];
  NAMES.push("bottom left", "bottom middle", "bottom right");
  const WORDS = "Words: the true result for the mover, if both then play perfectly.";

  /** An element. Its text children stay text. */
  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }
  const button = (label, onclick) =>
    Object.assign(make("button", "jupyter-button", label), { onclick });
  const row = (...children) => make("div", "widget-hbox", ...children);
  const centre = (cell) => [50 + 100 * (cell % 3), 50 + 100 * Math.floor(cell / 3)];

  /** For each legal cell: the player's number, the truth, and whether it is a favourite. */
  function thoughtsOn(s, player) {
    const own = player?.thoughts(s) ?? moves(s).map((cell) => ({ cell, number: "" }));
    const top = Math.max(...own.map(({ chance }) => chance));
    const word = (cell) => ["win", "draw", "loss"][1 + result(play(s, cell))];
    return new Map(own.map((t) => [t.cell, [t.number, word(t.cell), t.chance === top]]));
  }

  function drawing(s, last, thoughts = new Map()) {
    const shapes = [...s].map((mark, cell) => {
      const [x, y] = centre(cell);
      const [number, word, favourite] = thoughts.get(cell) ?? ["", "", false];
      const classes = `square${cell === last ? " last" : ""}${favourite ? " favourite" : ""}`;
      const size = number.length <= 5 ? 25 : 21;
      const inside = {
        X: `<path class="X" d="M${x - 24} ${y - 24}l48 48m0 -48l-48 48"/>`,
        O: `<circle class="O" cx="${x}" cy="${y}" r="26"/>`,
        ".":
          `<text class="soft" x="${x - 35}" y="${y - 29}" font-size="14">${cell}</text>` +
          `<text x="${x}" y="${y + 5}" font-size="${size}" font-weight="600">${number}</text>` +
          `<text x="${x}" y="${y + (number ? 31 : 7)}" font-size="20">${word}</text>`,
      };
      const place = `x="${x - 47}" y="${y - 47}" width="94" height="94" rx="9"`;
      return `<rect class="${classes}" ${place}/>${inside[mark]}`;
    });
    for (const [start, , end] of lines(s)) {
      shapes.push(`<path class="line" d="M${centre(start).join(" ")}L${centre(end).join(" ")}"/>`);
    }
    const said = [...thoughts].map(([cell, [n, word]]) => `${cell}: ${`${n} ${word}`.trim()}`);
    const label = [`Board('${s.match(/.../g).join("/")}')`, ...said].join(", ");
    return `<svg viewBox="0 0 300 300" role="img" aria-label="${label}">${shapes.join("")}</svg>`;
  }

  /** What the playing board and the replay share: the drawing and its panel. */
  function view({ squares = [], controls, label, thinking, refresh }) {
    const [picture, aside] = [make("div", ""), make("div", "")];
    const [players, status, note] = ["players", "status", "note"].map((n) => make("div", `ttt-${n}`));
    const box = Object.assign(make("input", ""), { type: "checkbox", checked: thinking });
    box.onchange = refresh;
    status.role = "status";
    const board = make("div", "ttt-board", picture, make("div", "ttt-squares", ...squares));
    const notes = make("div", "widget-hbox ttt-notes", aside, note);
    const parts = [players, status, ...controls, make("label", "", box, ` ${label}`), notes];
    function show(line, player, names, text) {
      const s = after(line);
      const shown = box.checked && moves(s).length;
      picture.innerHTML = drawing(s, line.at(-1), shown ? thoughtsOn(s, player) : undefined);
      note.textContent = shown ? (player?.numbers ?? "") + WORDS : "";
      const named = ["X", "O"].filter((mark) => names[mark]);
      players.replaceChildren(
        ...named.map((mark) => make("span", "", make("b", mark, `${mark}:`), ` ${names[mark]}`)),
      );
      status.textContent = text;
    }
    const element = make("div", "ttt", board, make("div", "ttt-panel", ...parts));
    return { element, show, aside, box };
  }

  /** A person's games in `seat` against `agent`, or against another person if there is none. */
  function playing({ seat, thinking = false, learns, onSwap }, agent) {
    let line = [];
    const score = { X: 0, O: 0, You: 0, Agent: 0, Draws: 0 };
    const isOver = () => !moves(after(line)).length;
    const isOwn = (ply) => !agent || "XO"[ply % 2] == seat;
    const plies = () => [...line.keys()];
    function outcome() {
      const mark = winner(after(line));
      return !mark ? "Draws" : !agent ? mark : mark == seat ? "You" : "Agent";
    }
    function advance(cell) {
      line.push(cell);
      if (isOver()) score[outcome()] += 1;
    }
    function reply() {
      if (!isOver() && !isOwn(line.length)) advance(agent.choose(after(line)));
      refresh();
    }
    function click(cell) {
      if (!moves(after(line)).includes(cell)) return;
      advance(cell);
      reply();
    }
    function newGame() {
      line = [];
      reply();
    }
    function undo() {
      const last = plies().findLast(isOwn);
      if (last === undefined) return;
      if (isOver()) score[outcome()] -= 1;
      line.length = last;
      refresh();
    }
    function swap() {
      seat = OTHER[seat];
      onSwap?.();
      newGame();
    }
    function statusText() {
      const ends = { You: "You win.", Agent: "The agent wins.", Draws: "A draw." };
      if (isOver()) return ends[outcome()] ?? `${outcome()} wins.`;
      return agent ? `Your move, as ${seat}.` : `${toMove(after(line))} to move.`;
    }
    function refresh() {
      const s = after(line);
      shown.show(line, agent, agent ? { [seat]: "you", [OTHER[seat]]: agent.name } : {}, statusText());
      squares.forEach((square, cell) => {
        square.textContent = `${NAMES[cell]}, ${s[cell] == "." ? "empty" : s[cell]}`;
      });
      seatButton.textContent = `Play as ${OTHER[seat]}`;
      const counted = [...(agent ? ["You", "Agent"] : ["X", "O"]), "Draws"];
      tally.textContent = counted.map((name) => `${name} ${score[name]}`).join(" · ");
      if (learns) tally.append(" · it learns only in the notebook");

      // The agent replies at once, so what it saw when it chose gets a small board of its own.
      const turn = shown.box.checked ? plies().findLast((ply) => !isOwn(ply)) : undefined;
      shown.aside.className = shown.aside.innerHTML = "";
      if (turn === undefined) return;
      const before = after(line.slice(0, turn));
      shown.aside.className = "ttt-aside";
      shown.aside.innerHTML = drawing(before, line[turn], thoughtsOn(before, agent));
      shown.aside.append(make("div", "ttt-note", `What it saw when it chose ${line[turn]}`));
    }

    const squares = NAMES.map((_, cell) => button("", () => click(cell)));
    const [tally, seatButton] = [make("div", ""), button("", swap)];
    const buttons = row(button("New game", newGame), button("Undo", undo));
    if (agent) buttons.append(seatButton);
    const label = agent ? "Show its thinking" : "Show true results";
    const shown = view({ squares, controls: [tally, buttons], label, thinking, refresh });
    newGame();
    return shown.element;
  }

  /** A given game, with the thinking of `players`, by mark. */
  function replay({ line, names }, players) {
    let step = 0;
    function go(steps) {
      step = Math.min(Math.max(step + steps, 0), line.length);
      const [s, cell] = [after(line.slice(0, step)), line[step]];
      const end = winner(s) ? `${winner(s)} wins.` : moves(s).length ? "The line ends here." : "A draw.";
      const text = step < line.length ? `Next, ${toMove(s)} plays ${cell} (${NAMES[cell]}).` : end;
      shown.show(line.slice(0, step), players[toMove(s)], names, text);
    }
    const controls = [row(button("Back", () => go(-1)), button("Next move", () => go(1)))];
    const label = players.X || players.O ? "Show its thinking" : "Show true results";
    const shown = view({ controls, label, thinking: true, refresh: () => go(0) });
    go(0);
    return shown.element;
  }

  /** A menu for each seat. With no "you" in it, you step through their game. */
  function arena({ seats, players }) {
    const stage = make("div", "");
    const menus = seats.map((chosen) => {
      const names = ["you", ...Object.keys(players)];
      const menu = make("select", "", ...names.map((name) => new Option(name)));
      return Object.assign(menu, { value: chosen, onchange: start });
    });
    const chosen = () => menus.map((menu) => menu.value);
    const onSwap = () => ([menus[1].value, menus[0].value] = chosen());
    async function start() {
      const names = chosen();
      const [X, O] = await Promise.all(names.map((name) => players[name] && load(players[name])));
      if (`${names}` != `${chosen()}`) return; // a menu changed while they loaded
      if (!X || !O) return stage.replaceChildren(playing({ seat: X ? "O" : "X", onSwap }, X ?? O));
      const line = [];
      for (let s = after(line); moves(s).length; s = after(line)) {
        line.push({ X, O }[toMove(s)].choose(s));
      }
      stage.replaceChildren(replay({ line, names: { X: names[0], O: names[1] } }, { X, O }));
    }
    start();
    const labels = menus.map((menu, seat) => make("label", "", `${"XO"[seat]} `, menu));
    return make("div", "", row(...labels, button("Start again", start)), stage);
  }

  class Board extends HTMLElement {
    async connectedCallback() {
      const spec = JSON.parse(this.dataset.spec);
      if (spec.kind == "arena") return this.replaceChildren(arena(spec));
      this.players = {};
      try {
        for (const role in spec.players) this.players[role] = await load(spec.players[role]);
      } catch {
        return this.replaceChildren("This board's agent didn't load. Reload the page to try again.");
      }
      const { players } = this;
      this.replaceChildren(spec.kind == "play" ? playing(spec, players.agent) : replay(spec, players));
    }
  }
  customElements.define("ttt-board", Board);
})();

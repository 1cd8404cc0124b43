// Tic-tac-toe's rules, its true results, and stored policies. A board is nine characters.
const tttGame = (() => {
  const folder = new URL("policies/", document.currentScript.src);
  const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"].map((line) =>
    [...line].map(Number),
  );
  const START = ".........";

  const lines = (s) => LINES.filter(([a, b, c]) => s[a] != "." && s[a] == s[b] && s[a] == s[c]);
  const winner = (s) => s[lines(s)[0]?.[0]];
  const free = (s) => [...Array(9).keys()].filter((cell) => s[cell] == ".");
  const moves = (s) => (winner(s) ? [] : free(s));
  const toMove = (s) => (free(s).length % 2 ? "X" : "O");
  const play = (s, cell) => s.slice(0, cell) + toMove(s) + s.slice(cell + 1);
  const after = (line) => line.reduce(play, START);

  const known = new Map();
  /** The result for the player to move, if both play perfectly: 1, 0 or -1. */
  function result(s) {
    if (!known.has(s)) {
      const results = moves(s).map((cell) => -result(play(s, cell)));
      known.set(s, winner(s) ? -1 : results.length ? Math.max(...results) : 0);
    }
    return known.get(s);
  }
  result(START);
  const unfinished = [...known.keys()].filter((s) => moves(s).length).sort();
  const rowOf = new Map(unfinished.map((s, row) => [s, row]));

  /** A stored player, with `thoughts(s)` and `choose(s)`. boards.py describes its rows. */
  async function load(player) {
    const script = document.createElement("script");
    await new Promise((onload, onerror) => {
      const src = new URL(`${player.file}.js`, folder);
      document.head.append(Object.assign(script, { src, onload, onerror }));
    });
    script.remove();
    const rows = script.rows.split(";");
    const thoughts = (s) =>
      rows[rowOf.get(s)].split(" ").map((word, place) => {
        const [number, chance = 0] = word.split("*");
        return { cell: moves(s)[place], number, chance: Number(chance) };
      });
    function choose(s, dice = Math.random()) {
      const options = thoughts(s).filter(({ chance }) => chance);
      return (options.find(({ chance }) => (dice -= chance) < 0) ?? options.at(-1)).cell;
    }
    return { ...player, thoughts, choose };
  }

  return { lines, winner, moves, toMove, play, after, result, load };
})();

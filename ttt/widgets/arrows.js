// Arrow keys move between a board's squares. One listener serves every board on the page.
if (!window.tttArrows) {
  window.tttArrows = (event) => {
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    const grid = event.target.closest?.(".ttt-squares");
    if (!grid || !steps[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    const cell = [...grid.children].indexOf(event.target);
    const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const sizes = [grid.children.length / columns, columns];
    const [row, column] = [Math.floor(cell / columns), cell % columns].map((place, axis) =>
      Math.min(Math.max(place + steps[event.key][axis], 0), sizes[axis] - 1),
    );
    grid.children[columns * row + column].focus();
    event.preventDefault();
    event.stopPropagation(); // or the notebook would move to another cell
  };
  window.addEventListener("keydown", window.tttArrows, true);
}

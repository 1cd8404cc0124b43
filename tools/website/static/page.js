// On a phone, the list of contents would stay over the heading that was picked from it.
document.addEventListener("click", ({ target }) => target.closest("a")?.closest("dialog")?.close());

// Mark the words that were searched for, which the theme doesn't, and open any fold that has one.
addEventListener("load", () => {
  if (document.querySelector("#search-results")) return;
  SphinxHighlight.highlightSearchWords(); // it does so a moment later
  setTimeout(() => {
    for (const fold of document.querySelectorAll(".ttt-answer:has(.highlighted)")) fold.open = true;
  }, 200);
});

// On a phone, the list of contents would stay over the heading that was picked from it.
document.addEventListener("click", ({ target }) => target.closest("a")?.closest("dialog")?.close());

// A word that was searched for may be in a folded answer. Sphinx marks it just after loading.
addEventListener("load", () =>
  setTimeout(() => {
    for (const fold of document.querySelectorAll(".ttt-answer:has(.highlighted)")) fold.open = true;
  }, 200),
);

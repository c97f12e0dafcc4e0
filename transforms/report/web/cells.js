// Says which headers and which value a table's cell was given, on a click or by the arrow keys.
"use strict";

for (const facts of document.querySelectorAll(".cell-facts")) {
  const grid = facts.previousElementSibling;
  const cells = [...grid.querySelectorAll("[data-facts]")];
  const placeOf = (cell) => cell.dataset.twin.split("-").slice(1).map(Number);
  let chosen;

  function choose(cell) {
    chosen?.classList.remove("chosen");
    (chosen = cell).classList.add("chosen");
    const lines = JSON.parse(cell.dataset.facts).map(([name, value]) => {
      const [line, term, text] = ["div", "dt", "dd"].map((tag) => document.createElement(tag));
      [term.textContent, text.textContent] = [name, value];
      line.append(term, text);
      return line;
    });
    facts.replaceChildren(...lines);
  }

  grid.addEventListener("choose", (event) => event.target.dataset.facts && choose(event.target));
  grid.onclick = (event) => event.target.dataset.facts && choose(event.target);
  grid.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const isVertical = chosen && /Up|Down/.test(event.key);
    const line = isVertical ? cells.filter((cell) => placeOf(cell)[1] === placeOf(chosen)[1]) : cells;
    choose(line[line.indexOf(chosen) + step] ?? chosen ?? cells[0]);
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}

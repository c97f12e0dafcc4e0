// Searches, filters and sorts the list of documents.
"use strict";

(() => {
  const [search, order, clear] = ["search", "order", "clear-filter"].map(byId);
  const body = byId("list").tBodies[0];
  const headers = [...byId("list").tHead.rows[0].cells];
  const filters = [...document.querySelectorAll("[data-filter]")];
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const rows = [...body.rows].map((row) => ({
    row,
    text: folded(`${row.textContent} ${row.dataset.id}`),
    tags: row.dataset.tags.split(","),
  }));
  // Kept in the history, so that the Back button returns to the same list.
  const state = { query: "", filter: "", order: order.value, ...history.state };

  function sort() {
    const [column, direction] = state.order.split(" ");
    const sign = direction === "ascending" ? 1 : -1;
    const valueOf = ({ row }) => {
      const { number, text } = row.cells[column].dataset;
      return number ? Number(number) : text;
    };
    const sorted = [...rows].sort((first, second) => {
      const [a, b] = [first, second].map(valueOf);
      if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
      return sign * (typeof a === "number" ? a - b : a.localeCompare(b));
    });
    for (const { row } of sorted) body.append(row);
    headers.forEach((header, n) => header.setAttribute("aria-sort", n === +column ? direction : "none"));
    order.value = state.order;
  }

  function narrow() {
    const words = folded(state.query).split(/\s+/);
    for (const { row, text, tags } of rows) {
      const passes = !state.filter || tags.includes(state.filter);
      row.hidden = !(passes && words.every((word) => text.includes(word)));
    }
    const shown = rows.filter(({ row }) => !row.hidden).length;
    byId("list-count").textContent = shown < rows.length ? `${shown} of ${rows.length}` : shown;
    byId("no-match").hidden = shown > 0;
    for (const each of filters) each.setAttribute("aria-pressed", each.dataset.filter === state.filter);
    clear.hidden = !state.filter;
    clear.textContent = `Only ${state.filter.split(":")[1]} ×`;
  }

  function change(changes) {
    history.replaceState(Object.assign(state, changes), "");
    if (changes.order) sort();
    else narrow();
  }

  search.oninput = () => change({ query: search.value });
  order.onchange = () => change({ order: order.value });
  clear.onclick = () => {
    change({ filter: "" });
    search.focus();
  };
  headers.forEach((header, column) => {
    header.onclick = () => {
      const rises = header.getAttribute("aria-sort") === "ascending";
      change({ order: `${column} ${rises ? "descending" : "ascending"}` });
    };
  });
  for (const each of filters) {
    each.onclick = () => {
      change({ filter: state.filter === each.dataset.filter ? "" : each.dataset.filter });
      search.scrollIntoView({ block: "nearest" });
    };
  }
  body.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const links = [...body.querySelectorAll("tr:not([hidden]) a")];
    (links[links.indexOf(event.target) + step] ?? (step < 0 ? search : event.target)).focus();
    event.preventDefault();
  };
  search.onkeydown = (event) => {
    if (["ArrowDown", "Enter"].includes(event.key) && !event.isComposing) {
      body.querySelector("tr:not([hidden]) a")?.focus();
      event.preventDefault();
    }
  };
  search.value = state.query;
  sort();
  narrow();
})();

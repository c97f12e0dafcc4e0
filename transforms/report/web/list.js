// Searches, filters and sorts the list of documents.
"use strict";

(() => {
  const [search, order, clear] = ["search", "order", "clear-filter"].map(byId);
  const body = byId("list").tBodies[0];
  const headers = [...byId("list").tHead.rows[0].cells];
  const filters = [...document.querySelectorAll("[data-filter]")];
  const { choice } = listing;
  const rows = new Map([...body.rows].map((row) => [row.dataset.file, row]));

  function show() {
    const shown = listing.shown();
    const fragment = listing.fragment();
    for (const row of rows.values()) row.hidden = true;
    for (const { file } of shown) {
      const row = body.appendChild(rows.get(file));
      row.hidden = false;
      row.querySelector("a").href = `pages/${file}${fragment}`;
    }
    const [column, direction] = choice.order.split(" ");
    headers.forEach((header, n) => header.setAttribute("aria-sort", n === +column ? direction : "none"));
    order.value = choice.order;
    byId("list-count").textContent = shown.length < rows.size ? `${shown.length} of ${rows.size}` : rows.size;
    byId("no-match").hidden = shown.length > 0;
    for (const each of filters) each.setAttribute("aria-pressed", each.dataset.filter === choice.filter);
    clear.hidden = !choice.filter;
    clear.textContent = `Only ${choice.filter.split(":")[1]} ×`;
  }

  function change(changes) {
    Object.assign(choice, changes);
    show();
    history.replaceState(null, "", listing.fragment() || "#");
  }

  search.oninput = () => change({ query: search.value });
  order.onchange = () => change({ order: order.value });
  clear.onclick = () => {
    change({ filter: "" });
    search.focus();
  };
  headers.forEach((header, column) => {
    header.onclick = () => {
      const now = header.getAttribute("aria-sort");
      // The first click on Doubts brings the most doubtful to the top.
      const rises = now === "ascending" || (now === "none" && header.matches(".worst-first"));
      change({ order: `${column} ${rises ? "descending" : "ascending"}` });
    };
  });
  for (const each of filters) {
    each.onclick = () => {
      change({ filter: choice.filter === each.dataset.filter ? "" : each.dataset.filter });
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
  search.value = choice.query;
  show();
  const left = rows.get(listing.cameFrom)?.querySelector("a");
  left?.scrollIntoView({ block: "center" });
  left?.focus({ preventScroll: true });
})();

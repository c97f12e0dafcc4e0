// The tabs of a document, links between them, and the highlight that pairs a box with its text.
"use strict";

(() => {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const paneOf = (tab) => byId(tab.getAttribute("aria-controls"));
  // On a wide screen the blocks stand beside the other panes, and need no tab.
  const wide = matchMedia("(min-width: 900px)");
  const isPinned = (tab) => wide.matches && tab.id === "blocks-tab";
  const offered = () => tabs.filter((tab) => !isPinned(tab));

  function select(wanted) {
    const chosen = isPinned(wanted) ? offered()[0] : wanted;
    for (const tab of tabs) {
      tab.hidden = isPinned(tab);
      tab.tabIndex = tab === chosen ? 0 : -1;
      tab.setAttribute("aria-selected", tab === chosen);
      paneOf(tab).hidden = tab !== chosen && !isPinned(tab);
    }
  }

  for (const tab of tabs) {
    tab.onclick = () => select(tab);
    tab.onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (!step) return;
      const next = offered().at((offered().indexOf(tab) + step) % offered().length);
      select(next);
      next.focus();
    };
  }
  wide.onchange = () => select(tabs.find((tab) => tab.tabIndex === 0));
  select(tabs[0]);

  function highlight(twin) {
    for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
    if (!twin) return;
    for (const each of document.querySelectorAll(`[data-twin="${twin}"]`)) each.classList.add("lit");
  }

  addEventListener("click", (event) => {
    const target = byId(event.target.closest("a[href^='#']")?.hash.slice(1));
    if (!target) return;
    event.preventDefault();
    const tab = tabs.find((each) => paneOf(each).contains(target));
    if (paneOf(tab).hidden) select(tab);
    target.closest("details")?.setAttribute("open", "");
    target.scrollIntoView({ block: target.matches(".block") ? "center" : "start" });
    (target.querySelector(".grid, input") ?? target).focus({ preventScroll: true, focusVisible: true });
  });

  const pages = byId("pages-pane");
  if (!pages) return;
  pages.onpointerover = (event) => highlight(event.target.closest("[data-twin]")?.dataset.twin);
  pages.onclick = (event) => {
    if (!event.target.matches("rect")) return;
    const selector = `:not(rect)[data-twin="${event.target.dataset.twin}"]`;
    const twin = event.target.closest(".page").querySelector(selector) ?? pages.querySelector(selector);
    twin?.closest("details")?.setAttribute("open", "");
    twin?.dispatchEvent(new Event("choose", { bubbles: true }));
    twin?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
})();

// Flips the blocks of a web page, by pointer or keyboard.
"use strict";

(() => {
  const list = byId("blocks");
  if (!list) return;
  const key = list.dataset.key;
  const boxesIn = (element) => [...element.querySelectorAll("input")];
  const boxes = boxesIn(list);
  const isFlipped = (box) => box.checked !== box.defaultChecked;
  const mostlyKept = (some) => 2 * some.filter((box) => box.checked).length > some.length;

  function show() {
    const state = key && labels.get(key);
    const flipped = new Set(state?.flipped);
    boxes.forEach((box, number) => {
      box.checked = box.defaultChecked !== flipped.has(number);
      box.parentElement.classList.toggle("flipped", flipped.has(number));
      if (flipped.has(number)) box.closest("details")?.setAttribute("open", "");
    });
    for (const button of list.querySelectorAll(".flip-all")) {
      button.textContent = mostlyKept(boxesIn(button.closest(".group"))) ? "Drop all" : "Keep all";
    }
    const kept = boxes.filter((box) => box.checked).length.toLocaleString("en");
    const own = flipped.size ? `, ${flipped.size} flipped` : state ? ", all correct" : "";
    byId("block-count").textContent = `${kept} of ${counted(boxes.length, "block")} kept${own}`;
    if (key) [byId("confirm").hidden, byId("reset").hidden] = [Boolean(state), !state];
  }

  function store(confirmed = Boolean(labels.get(key)?.confirmed)) {
    const flipped = boxes.flatMap((box, number) => (isFlipped(box) ? [number] : []));
    labels.set(key, flipped.length || confirmed ? { flipped, confirmed } : null);
  }

  let anchor = null;
  // Browsers differ on whether Shift-click on a label reaches its box, so it is handled here.
  list.onmousedown = (event) => event.shiftKey && event.preventDefault();
  list.onclick = (event) => {
    if (!key) return;
    const box = event.target.closest(".block")?.control;
    if (event.target.matches(".flip-all")) {
      const some = boxesIn(event.target.closest(".group"));
      const kept = !mostlyKept(some);
      for (const each of some) each.checked = kept;
      store();
    } else if (box && (event.target === box || event.shiftKey)) {
      if (event.target !== box) {
        event.preventDefault();
        box.checked = !box.checked;
      }
      if (event.shiftKey && anchor) {
        const ends = [anchor, box].map((each) => boxes.indexOf(each));
        const range = boxes.slice(Math.min(...ends), Math.max(...ends) + 1);
        for (const each of range) each.checked = box.checked;
      }
      anchor = box;
      store();
    }
  };

  // The list is one stop for the Tab key; the arrows move inside it.
  const stops = [...list.querySelectorAll("input:enabled, summary, button")];
  let current = stops[0];
  for (const stop of stops) stop.tabIndex = stop === current ? 0 : -1;
  list.addEventListener("focusin", (event) => {
    current.tabIndex = -1;
    current = event.target;
    current.tabIndex = 0;
  });
  list.onkeydown = (event) => {
    const shown = stops.filter((stop) => !stop.matches("details:not([open]) input"));
    const place = shown.indexOf(event.target);
    const next = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: shown.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    shown[next]?.focus();
  };

  byId("unfold").onchange = (event) => {
    for (const fold of list.querySelectorAll("details")) fold.open = event.target.checked;
    if (current?.matches("details:not([open]) input")) current.closest("details").firstElementChild.tabIndex = 0;
  };
  if (key) {
    byId("confirm").onclick = () => {
      store(true);
      byId("reset").focus();
    };
    byId("reset").onclick = () => {
      labels.set(key, null);
      byId("confirm").focus();
    };
  }
  document.addEventListener("labelschange", show);
  show();
})();

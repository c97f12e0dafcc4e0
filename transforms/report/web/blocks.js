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
    boxes.forEach((box, number) => {
      box.checked = state ? labels.sideOf(state, number, box.defaultChecked) : box.defaultChecked;
      box.parentElement.classList.toggle("flipped", isFlipped(box));
      if (isFlipped(box)) box.closest("details")?.setAttribute("open", "");
    });
    const flipped = boxes.filter(isFlipped).length;
    for (const button of list.querySelectorAll(".flip-all")) {
      button.textContent = mostlyKept(boxesIn(button.closest(".group"))) ? "Drop all" : "Keep all";
    }
    const kept = boxes.filter((box) => box.checked).length.toLocaleString("en");
    const own = flipped ? `, ${flipped} flipped` : state ? ", all correct" : "";
    byId("block-count").textContent = `${kept} of ${counted(boxes.length, "block")} kept${own}`;
    if (!key) return;
    byId("confirm").setAttribute("aria-pressed", isConfirmed());
    byId("reset").disabled = !state;
    // Labels that a newer model agrees with are worth keeping, as those of a confirmed page are.
    agreed = Boolean(state) && !flipped;
  }

  let agreed = false;
  const isConfirmed = () => Boolean(labels.get(key)?.confirmed);

  function remember(confirmed = agreed || isConfirmed()) {
    const flipped = boxes.flatMap((box, number) => (isFlipped(box) ? [number] : []));
    const kept = boxes.map((box) => Number(box.checked)).join("");
    labels.set(key, flipped.length || confirmed ? { kept, flipped, confirmed } : null);
  }

  function flipGroup(group) {
    const some = boxesIn(group);
    const kept = !mostlyKept(some);
    for (const each of some) each.checked = kept;
  }

  let anchor = null;

  function flipUpTo(box) {
    const ends = [anchor ?? box, box].map((each) => boxes.indexOf(each));
    for (const each of boxes.slice(Math.min(...ends), Math.max(...ends) + 1)) each.checked = box.checked;
  }

  // A drag selects text, and so does a double or triple click: its second click undoes the first.
  const DRAG_PIXELS = 4;
  let pressed = null;
  const isDrag = (event) => pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > DRAG_PIXELS;
  list.onmousedown = (event) => {
    pressed = event;
    if (event.shiftKey) event.preventDefault();
  };
  list.onclick = (event) => {
    if (!key) return;
    if (event.target.matches(".flip-all")) {
      flipGroup(event.target.closest(".group"));
      return remember();
    }
    const box = event.target.closest(".block")?.control;
    if (!box) return;
    if (event.target !== box) {
      // Browsers differ on which clicks on a label reach its box, so none does.
      event.preventDefault();
      if (event.detail > 2 || (event.detail && isDrag(event))) return;
      box.checked = !box.checked;
      if (getSelection().isCollapsed) box.focus({ preventScroll: true });
    }
    if (event.shiftKey) flipUpTo(box);
    anchor = box;
    remember();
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
    byId("confirm").onclick = () => remember(true);
    byId("reset").onclick = () => {
      const flips = boxes.filter(isFlipped).length;
      if (flips && !confirm(`Undo ${counted(flips, "flip")} on this page?`)) return;
      labels.set(key, null);
      byId("confirm").focus();
    };
  }
  document.addEventListener("labelschange", show);
  show();
})();

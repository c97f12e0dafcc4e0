// The labels of all pages. The browser stores only the side of each block; a page's markup and
// blocks are loaded when the labels are saved.
"use strict";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const labels = (() => {
  const PATIENCE_MS = 10000;
  const tray = byId("tray");
  const ownLine = byId("own-labels");
  const pages = ownLine
    ? { [byId("blocks").dataset.key]: { name: document.querySelector("h1").textContent } }
    : (window.labelPages ?? {});
  const keys = Object.keys(pages);

  function complain(message) {
    const problem = byId("label-problem");
    if (problem.textContent === message) return;
    Object.assign(problem, { textContent: message, hidden: false }).scrollIntoView();
  }

  // A page's `{kept, flipped, confirmed}`, or null if it has no labels. `kept` has a digit for
  // each block, and `flipped` the numbers of those that differ from the model's choice.
  function get(key) {
    const state = store.get(key);
    return state?.flipped ? state : null;
  }

  // A state without `kept` is from docbeam 0.1, whose keys also stood for the model's choice.
  const sideOf = (state, number, chosen) =>
    state.kept ? state.kept[number] === "1" : chosen !== state.flipped.includes(number);

  function set(key, state) {
    store.change(key, state);
    announce();
    exchange();
  }

  const frame = !ownLine && keys.length && location.protocol === "file:" ? openFrame() : null;

  function openFrame() {
    const element = Object.assign(document.createElement("iframe"), { hidden: true });
    element.src = `${tray.dataset.folder}store.html`;
    document.body.append(element);
    return new Promise((resolve) => (element.onload = () => resolve(element.contentWindow)));
  }

  function askFrame() {
    return new Promise(async (resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = (event) => resolve(event.data);
      setTimeout(resolve, PATIENCE_MS, null);
      (await frame).postMessage(store.snapshot(keys), "*", [port2]);
    });
  }

  async function exchange() {
    const states = frame ? await askFrame() : {};
    store.merge(states ?? {});
    announce();
    if (store.hasFailed()) {
      complain("This browser keeps no labels: save before you leave the page.");
    } else if (!states && keys.some(get)) {
      complain("The labels of other pages may be missing here: save on each page that you correct.");
    }
  }

  // Drawing the list again would swallow a click on it, so that is done only after a change.
  let announced;

  function announce() {
    const labelled = keys.filter(get);
    const now = JSON.stringify(store.snapshot(labelled));
    if (now === announced) return;
    announced = now;
    tray.hidden = !labelled.length;
    byId("tray-count").textContent = counted(labelled.length, "page");
    byId("tray-pages").replaceChildren(...labelled.map(trayItem));
    document.dispatchEvent(new Event("labelschange"));
  }

  function trayItem(key) {
    const { name, file } = pages[key];
    const [item, link] = ["li", file ? "a" : "bdi"].map((tag) => document.createElement(tag));
    link.textContent = name;
    if (file) link.href = tray.dataset.folder + file;
    const gone = file === null ? ", in an earlier report" : "";
    item.append(link, ` ${get(key).flipped.length} flipped${gone}`);
    return item;
  }

  function loadLine(key) {
    if (ownLine) return JSON.parse(ownLine.textContent);
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${tray.dataset.folder}${key}.js`;
      script.onload = () => resolve(window.labelLine);
      script.onerror = () => reject(new Error(`${script.src} is missing; write the report again`));
      document.head.append(script);
    });
  }

  async function save() {
    await exchange();
    const lines = [];
    for (const key of keys.filter(get)) {
      const [state, line] = [get(key), await loadLine(key)];
      line.blocks.forEach((block, number) => (block.kept = sideOf(state, number, block.kept)));
      lines.push(JSON.stringify(line), "\n");
    }
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
    link.download = "labels.jsonl";
    link.click();
    tray.querySelector("details").open = true;
  }

  const closeTray = () => (tray.querySelector("details").open = false);
  byId("save-labels").onclick = () => save().catch((error) => complain(`Not saved: ${error.message}.`));
  byId("clear-labels").onclick = () => {
    const labelled = keys.filter(get);
    if (confirm(`Discard the labels of ${counted(labelled.length, "page")}?`)) {
      for (const key of labelled) set(key, null);
      closeTray();
    }
  };
  tray.onkeydown = (event) => {
    if (event.key === "Escape") {
      closeTray();
      byId("tray-count").focus();
    }
  };
  addEventListener("pointerdown", (event) => tray.contains(event.target) || closeTray());
  // Another tab may have changed them, or a later page before the Back button.
  addEventListener("storage", announce);
  addEventListener("focus", exchange);
  addEventListener("pageshow", exchange);
  announce();
  return { get, set, sideOf };
})();

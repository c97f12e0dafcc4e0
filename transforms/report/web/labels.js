// The labels of all pages. The browser stores only which blocks were flipped; a page's markup
// and blocks are loaded when the labels are saved.
"use strict";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const labels = (() => {
  const PREFIX = "docbeam-labels-1:";
  const tray = byId("tray");
  const ownLine = byId("own-labels");
  const pages = ownLine
    ? { [byId("blocks").dataset.key]: { name: document.querySelector("h1").textContent, file: "" } }
    : (window.labelPages ?? {});
  const unstored = new Map();

  function complain(message) {
    Object.assign(byId("label-problem"), { textContent: message, hidden: false }).scrollIntoView();
  }

  // A page's `{flipped, confirmed}`, or null if it has no labels.
  function get(key) {
    if (unstored.has(key)) return unstored.get(key);
    try {
      return JSON.parse(localStorage.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  function set(key, state) {
    try {
      if (state) localStorage.setItem(PREFIX + key, JSON.stringify(state));
      else localStorage.removeItem(PREFIX + key);
    } catch {
      if (!unstored.size) complain("This browser keeps no labels: save before you leave the page.");
      unstored.set(key, state);
    }
    announce();
  }

  const labelledKeys = () => Object.keys(pages).filter(get);

  function announce() {
    const keys = labelledKeys();
    tray.hidden = !keys.length;
    byId("tray-count").textContent = counted(keys.length, "page");
    byId("tray-pages").replaceChildren(...keys.map(trayItem));
    document.dispatchEvent(new Event("labelschange"));
  }

  function trayItem(key) {
    const [item, link] = ["li", "a"].map((tag) => document.createElement(tag));
    link.href = ownLine ? "#" : tray.dataset.folder + pages[key].file;
    link.textContent = pages[key].name;
    item.append(link, ` ${get(key).flipped.length} flipped`);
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
    const lines = [];
    for (const key of labelledKeys()) {
      const line = await loadLine(key);
      for (const number of get(key).flipped) line.blocks[number].kept = !line.blocks[number].kept;
      lines.push(JSON.stringify(line), "\n");
    }
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
    link.download = "labels.jsonl";
    link.click();
  }

  byId("save-labels").onclick = () => save().catch((error) => complain(`Not saved: ${error.message}.`));
  byId("clear-labels").onclick = () => {
    const keys = labelledKeys();
    if (confirm(`Discard the labels of ${counted(keys.length, "page")}?`)) {
      for (const key of keys) set(key, null);
    }
  };
  tray.onkeydown = (event) => {
    if (event.key === "Escape") {
      tray.querySelector("details").open = false;
      byId("tray-count").focus();
    }
  };
  // Another tab may have changed them, or a later page before the Back button.
  addEventListener("storage", announce);
  addEventListener("pageshow", announce);
  return { get, set };
})();

// Where labels are kept. Each page keeps a copy in its own storage, and for each key the newer
// state wins. Firefox gives every file its own storage, so the pages of a report also exchange
// their states with one file that they all load in a frame.
"use strict";

const store = (() => {
  const PREFIX = "docbeam-labels-1:";
  // What the browser refused to store lasts until the page is left.
  const unstored = new Map();

  function get(key) {
    try {
      return unstored.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  function set(key, state) {
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(state));
      unstored.delete(key);
    } catch {
      unstored.set(key, state);
    }
  }

  const timeOf = (state) => (state ? (state.time ?? 0) : -1);
  const snapshot = (keys) => Object.fromEntries(keys.map((key) => [key, get(key)]));

  function merge(states) {
    for (const [key, state] of Object.entries(states)) {
      if (timeOf(state) > timeOf(get(key))) set(key, state);
    }
  }

  return {
    get,
    snapshot,
    merge,
    // The time only rises, even if the clock is put back.
    change: (key, state) => set(key, { ...state, time: Math.max(Date.now(), timeOf(get(key)) + 1) }),
    hasFailed: () => unstored.size > 0,
  };
})();

// Which documents the list shows, and in what order. The choice travels in the address, so that
// each document's page steps through the same list and leads back to it.
"use strict";

const listing = (() => {
  const DEFAULTS = { query: "", filter: "", order: "1 descending" };
  const given = new URLSearchParams(location.hash.slice(1));
  const choice = {};
  for (const name in DEFAULTS) choice[name] = given.get(name) ?? DEFAULTS[name];
  if (!/^[0-5] (a|de)scending$/.test(choice.order)) choice.order = DEFAULTS.order;

  // Text as it can be typed on a keyboard.
  const folded = (text) =>
    text
      .replace(/[‘’‛ʼ′´`]/g, "'")
      .replace(/[“”„‟″«»]/g, '"')
      .normalize("NFKD")
      .replace(/[\p{M}\p{Cf}]/gu, "")
      .replace(/[\p{Pd}−]/gu, "-")
      .toLowerCase();

  function decoded(word) {
    try {
      return decodeURIComponent(word);
    } catch {
      return word;
    }
  }

  const all = (window.documents ?? []).map((each) => ({ ...each, text: folded(each.text) }));

  function sorted() {
    const [column, direction] = choice.order.split(" ");
    const sign = direction === "ascending" ? 1 : -1;
    return [...all].sort((first, second) => {
      const [a, b] = [first, second].map((each) => each.columns[column]);
      if (a === null || b === null) return (a === null) - (b === null);
      return sign * (typeof a === "number" ? a - b : a.localeCompare(b));
    });
  }

  function shown() {
    const query = choice.query.trim();
    const words = query.split(/\s+/).map((word) => [word, decoded(word)].map(folded));
    const matches = ({ text, names }) =>
      names.includes(query) || words.every((forms) => forms.some((form) => text.includes(form)));
    return sorted().filter((each) => (!choice.filter || each.tags.includes(choice.filter)) && matches(each));
  }

  function fragment(more = {}) {
    const changed = Object.entries(choice).filter(([name, value]) => value !== DEFAULTS[name]);
    const text = new URLSearchParams([...changed, ...Object.entries(more)]).toString();
    return text && `#${text}`;
  }

  return { all, choice, shown, fragment, cameFrom: given.get("from") };
})();

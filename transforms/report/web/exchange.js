// The frame's side of the exchange of labels. Pages from a server share their storage and need
// none, and there it would answer any site.
"use strict";

addEventListener("message", ({ data, source, ports }) => {
  if (location.protocol !== "file:" || source !== parent) return;
  store.merge(data);
  ports[0].postMessage(store.hasFailed() ? null : store.snapshot(Object.keys(data)));
});

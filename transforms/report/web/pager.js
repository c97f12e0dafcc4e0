// Previous, Next and the way back, for the list that the reader came from.
"use strict";

(() => {
  const pager = byId("pager");
  if (!pager) return;
  const own = pager.dataset.file;
  const filesIn = (documents) => documents.map((each) => each.file);
  const shown = filesIn(listing.shown());
  const files = shown.includes(own) ? shown : filesIn(listing.all);
  const place = files.indexOf(own);
  byId("back").href = `../index.html${listing.fragment({ from: own })}`;
  byId("place").textContent = `${place + 1} of ${files.length}`;
  for (const [id, file] of [["previous", files[place - 1]], ["next", files[place + 1]]]) {
    if (file) byId(id).href = file + listing.fragment();
  }
})();

// Zooms and turns the picture of a page, and moves it by dragging.
"use strict";

for (const viewer of document.querySelectorAll(".viewer")) {
  const ZOOMS = [1, 1.5, 2, 3, 4, 6];
  const port = viewer.querySelector(".port");
  const button = (action) => viewer.querySelector(`[data-action=${action}]`);
  let [step, turns] = [0, 0];

  function zoom(by) {
    // What is in the middle stays there.
    const x = (port.scrollLeft + port.clientWidth / 2) / port.scrollWidth;
    const y = (port.scrollTop + port.clientHeight / 2) / port.scrollHeight;
    step = Math.min(Math.max(step + by, 0), ZOOMS.length - 1);
    viewer.style.setProperty("--zoom", ZOOMS[step]);
    viewer.classList.toggle("zoomed", step > 0);
    viewer.querySelector("output").value = `${100 * ZOOMS[step]}%`;
    port.scrollTo(x * port.scrollWidth - port.clientWidth / 2, y * port.scrollHeight - port.clientHeight / 2);
  }

  function turn(by) {
    turns = (turns + by) % 4;
    viewer.style.setProperty("--turns", turns);
    viewer.classList.toggle("sideways", turns % 2 === 1);
  }

  button("in").onclick = () => zoom(1);
  button("out").onclick = () => zoom(-1);
  button("left").onclick = () => turn(3);
  button("right").onclick = () => turn(1);
  // A finger scrolls by itself.
  let held;
  port.onmousedown = (event) => (held = [event.screenX + port.scrollLeft, event.screenY + port.scrollTop]);
  port.onmousemove = (event) => {
    if (event.buttons !== 1) held = null;
    if (held) port.scrollTo(held[0] - event.screenX, held[1] - event.screenY);
  };
}

// The letter can be read from the keyboard wherever the desk has left the focus.

const LINES_PX = 60;
const SCREEN_SHARE = 0.85;

function distance({ key, shiftKey }, pane) {
  const screen = pane.clientHeight * SCREEN_SHARE;
  return { ArrowDown: LINES_PX, ArrowUp: -LINES_PX, PageDown: screen, PageUp: -screen, " ": shiftKey ? -screen : screen }[key];
}

function onKey(event) {
  const pane = document.querySelector(".papers");
  if (!pane || !event.target.matches("body, h1") || event.ctrlKey || event.altKey || event.metaKey) return;
  const top = distance(event, pane);
  if (!top) return;
  const before = pane.scrollTop;
  pane.scrollBy({ top });
  // At the letter's end the key goes on to the page, which scrolls on a narrow screen.
  if (pane.scrollTop !== before) event.preventDefault();
}

function onClick({ target }) {
  if (!target.closest("[data-zooms]")) return;
  // On the body, so that it lasts from one letter to the next.
  document.body.classList.toggle("zoomed");
  document.querySelector("h1").focus();
}

export function watchReading() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
}

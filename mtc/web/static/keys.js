// A key presses the control that names it in data-key, so the keys can do nothing that the mouse cannot.

import { phrase, warn } from "./notices.js";
import { cameTooEarly, settled } from "./page.js";

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";
const USES_ENTER = "a, button, summary, input";
let waiting = Promise.resolve();

function controlFor(key) {
  return document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
}

function press(key) {
  const control = controlFor(key);
  if (!control) warn(phrase("idleKey").replace("{key}", key));
  else if (control.matches("input")) control.focus();
  else control.click();
}

function isShortcut(event, key) {
  const { shortcuts, deskKeys = "" } = document.getElementById("page").dataset;
  if (shortcuts !== "on" || event.ctrlKey || event.altKey || event.metaKey || event.isComposing) return false;
  if (document.querySelector("dialog[open]") || event.target.closest(TYPING)) return false;
  if (key === "enter" && event.target.closest(USES_ENTER)) return false;
  return controlFor(key) !== null || deskKeys.split(" ").includes(key);
}

function onKey(event) {
  const key = event.key?.toLowerCase();
  // A key that is held down counts once, whichever control has the focus by now.
  if (event.repeat && key === "enter" && !event.target.closest("textarea")) return event.preventDefault();
  if (!key || !isShortcut(event, key)) return;
  event.preventDefault();
  if (event.repeat) return;
  if (!cameTooEarly(event)) return press(key);
  // Moving on and undoing can wait their turn. A decision cannot: it would fall on a letter nobody has seen.
  const { patientKeys = "" } = document.getElementById("page").dataset;
  if (patientKeys.split(" ").includes(key)) waiting = waiting.then(settled).then(() => press(key));
  else warn(phrase("tooEarly"));
}

export function watchKeys() {
  document.addEventListener("keydown", onKey);
}

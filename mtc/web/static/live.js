// New mail appears without a reload. Only the parts marked data-live change, never a suggestion under the clerk's hand.

import { parse } from "./page.js";

const EVERY_MS = 2500;
const PAUSED = "mtc-paused";

function replace(part, fresh) {
  if (!fresh || fresh.innerHTML === part.innerHTML) return;
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const href = focused?.getAttribute("href");
  const twin = href && fresh.querySelector(`a[href="${CSS.escape(href)}"]`);
  if (focused && !twin) return;
  part.replaceChildren(...fresh.childNodes);
  twin?.focus({ preventScroll: true });
}

async function refresh() {
  const page = document.getElementById("page");
  const pause = page.querySelector("[data-pauses]");
  if (pause) pause.checked = PAUSED in sessionStorage;
  if (!page.dataset.liveFrom || document.hidden || PAUSED in sessionStorage) return;
  const response = await fetch(page.dataset.liveFrom, { headers: { "X-Requested-With": "live" }, redirect: "error" });
  if (!response.ok) return;
  const fresh = parse(await response.text());
  if (!page.isConnected || page.querySelector("dialog[open]")) return;
  for (const part of page.querySelectorAll("[data-live]")) replace(part, fresh.getElementById(part.id));
}

function onChange({ target }) {
  if (!target.matches("[data-pauses]")) return;
  if (target.checked) sessionStorage.setItem(PAUSED, "");
  else sessionStorage.removeItem(PAUSED);
}

export async function keepLive() {
  document.addEventListener("change", onChange);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
    // While the server is away, the next turn tries again.
    await refresh().catch(() => {});
  }
}

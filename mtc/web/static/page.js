// Sends forms and follows the desk's links without unloading the page. That way no key falls into
// the gap between two pages, and a refused form keeps what was typed.

import { clearWarning, phrase, showNotices, warn } from "./notices.js";

let request = null;
let shownAt = 0;
let shownAddress = address();

function address() {
  return location.pathname + location.search;
}

/** Whether the user acted before the page that is now on screen could be seen. */
export function cameTooEarly(event) {
  return request !== null || event.timeStamp < shownAt;
}

export async function settled() {
  while (request) await request;
}

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

export function visit(url) {
  return alone(() => load(url));
}

function alone(work) {
  clearWarning();
  document.body.ariaBusy = "true";
  request = work()
    .catch(() => warn(phrase("offline")))
    .finally(() => {
      request = null;
      document.body.ariaBusy = null;
    });
  return request;
}

async function load(url) {
  await show(await fetch(url));
}

async function show(response) {
  const fresh = parse(await response.text());
  const page = fresh.getElementById("page");
  if (!page) return warn(phrase("failed"));
  const { pathname, search } = new URL(response.url);
  const isElsewhere = pathname + search !== address();
  if (isElsewhere) history.pushState(null, "", pathname + search);
  shownAddress = address();
  document.title = fresh.title;
  document.documentElement.lang = fresh.documentElement.lang;
  document.getElementById("page").replaceWith(page);
  showNotices(fresh.getElementById("notices").children);
  if (isElsewhere) scrollTo(0, 0);
  (page.querySelector("[autofocus]:not(dialog *)") ?? page.querySelector("h1")).focus({ preventScroll: true });
  page.querySelector(".rail [aria-current]")?.scrollIntoView({ block: "nearest" });
  shownAt = performance.now();
}

async function send(form, submitter) {
  const fields = new FormData(form, submitter);
  // The server would refuse it in mid-upload, which a browser reports as a broken connection.
  const bytes = fields.getAll("files").reduce((sum, file) => sum + file.size, 0);
  if (bytes > document.getElementById("page").dataset.mostBytes) return refuse(form, phrase("tooLarge"));
  const response = await fetch(submitter?.getAttribute("formaction") ?? form.getAttribute("action"), {
    method: "POST",
    body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields),
    headers: { "X-Requested-With": "fetch" },
  });
  if (response.ok || response.redirected) return show(response);
  const fallback = { detail: phrase(response.status === 413 ? "tooLarge" : "failed") };
  const { detail } = await response.json().catch(() => fallback);
  // Somebody else got there first: show how things stand now, unless that would lose what was typed.
  if (response.status === 409 && !form.querySelector("[data-problem]")) await load(location.href);
  refuse(form, detail);
}

function refuse(form, reason) {
  const place = form.querySelector("[data-problem]");
  if (!place) return warn(reason);
  place.hidden = false;
  place.textContent = reason;
}

function onSubmit(event) {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (request) warn(phrase("tooEarly"));
  else alone(() => send(form, event.submitter));
}

function onClick(event) {
  // The second half of a double click may land on the next document's button.
  if (event.detail > 1 && event.target.closest("form[method=post] button")) return event.preventDefault();
  if (event.target.closest("[data-prints]")) return print();
  const link = event.target.closest("a[data-visit]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (request) warn(phrase("tooEarly"));
  else visit(link.href);
}

export function watchPage() {
  document.addEventListener("submit", onSubmit);
  document.addEventListener("click", onClick);
  addEventListener("popstate", () => address() !== shownAddress && location.reload());
  // A page restored from the browser's memory would show stale suggestions.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

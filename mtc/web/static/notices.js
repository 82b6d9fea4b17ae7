// Two live regions outlast every page swap: one for what was done, one for what was not.

const NOTICE_MS = 7000;
const notices = document.getElementById("notices");
const alerts = document.getElementById("alerts");
let fading;

/** A translated sentence, from the layout's data attributes. */
export function phrase(name) {
  return document.getElementById("page").dataset[name];
}

export function showNotices(toasts) {
  notices.replaceChildren(...toasts);
  fadeLater();
}

export function warn(text) {
  const toast = document.getElementById("alert-toast").content.cloneNode(true);
  toast.querySelector("span").textContent = text;
  alerts.replaceChildren(toast);
}

export function clearWarning() {
  alerts.replaceChildren();
}

function fadeLater() {
  clearTimeout(fading);
  fading = setTimeout(() => (notices.matches(":hover, :focus-within") ? fadeLater() : notices.replaceChildren()), NOTICE_MS);
}

export function watchNotices() {
  fadeLater();
  document.addEventListener("click", ({ target }) => target.closest("[data-dismisses]")?.closest(".toast").remove());
}

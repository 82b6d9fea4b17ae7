// Finds a case or a class as the user types. The server draws the options; the choice goes into a hidden field.

import { fill, openDialog } from "./dialogs.js";
import { phrase } from "./notices.js";
import { parse } from "./page.js";

const searches = new WeakMap();

function partsOf(input) {
  const picker = input.closest("[data-picker]");
  return {
    picker,
    chosen: picker.querySelector("[type=hidden]"),
    list: picker.querySelector("[role=listbox]"),
    status: picker.querySelector("[role=status]"),
    options: [...picker.querySelectorAll("[role=option]")],
    active: picker.querySelector("[aria-selected=true]"),
  };
}

function activate(input, option) {
  for (const other of partsOf(input).options) other.ariaSelected = String(other === option);
  input.ariaExpanded = String(Boolean(option));
  if (option) input.setAttribute("aria-activedescendant", option.id);
  else input.removeAttribute("aria-activedescendant");
  option?.scrollIntoView({ block: "nearest" });
}

function offer(input, options) {
  const { list } = partsOf(input);
  options.forEach((option, place) => (option.id = `${list.id}-${place}`));
  list.replaceChildren(...options);
  activate(input, options[0]);
}

async function fetchOptions(input, text) {
  const { picker, status } = partsOf(input);
  const response = await fetch(`${picker.dataset.picker}?${new URLSearchParams({ q: text })}`, { redirect: "error" });
  const found = parse(await response.text());
  if (input.value !== text) return;
  offer(input, [...found.querySelectorAll("[role=option]")]);
  status.textContent = found.querySelector("p")?.textContent ?? "";
}

function search(input) {
  partsOf(input).chosen.value = "";
  const running = fetchOptions(input, input.value)
    .catch(() => {
      offer(input, []);
      partsOf(input).status.textContent = phrase("offline");
    })
    .finally(() => searches.get(input) === running && searches.delete(input));
  searches.set(input, running);
}

function choose(input, option) {
  const { picker, status } = partsOf(input);
  const values = JSON.parse(option.dataset.values);
  if (option.dataset.kind === "class" && picker.dataset.classOpens) {
    openDialog(picker.dataset.classOpens, values);
    return;
  }
  fill(input.form, values);
  status.textContent = "";
  offer(input, []);
  if ("submits" in picker.dataset) input.form.requestSubmit();
}

async function onEnter(event, input) {
  if (partsOf(input).chosen.value && !partsOf(input).active) return;
  event.preventDefault();
  if (event.repeat) return;
  const wasSeen = !searches.has(input);
  while (searches.has(input)) await searches.get(input);
  const { options, active, status } = partsOf(input);
  // Enter typed ahead of the list may take a single match, but never the first of several.
  if (active && (wasSeen || options.length === 1)) choose(input, active);
  else if (active) status.textContent = phrase("chooseOne");
}

function onKey(event) {
  const input = event.target;
  if (!input.matches("[role=combobox]")) return;
  const { options, active, picker, chosen } = partsOf(input);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && active) {
    event.preventDefault();
    activate(input, options.at((options.indexOf(active) + step) % options.length));
  } else if (event.key === "Enter") {
    onEnter(event, input);
  } else if (event.key === "Tab" && active && !chosen.value && !searches.has(input) && !("submits" in picker.dataset)) {
    choose(input, active);
  }
}

function onClick(event) {
  const option = event.target.closest("[role=option]");
  if (option) return choose(option.closest("[data-picker]").querySelector("[role=combobox]"), option);
  // The form's button takes the highlighted option too.
  const input = event.target.closest("button.primary")?.form?.querySelector("[role=combobox]");
  if (!input || searches.has(input) || !partsOf(input).active) return;
  if ("submits" in partsOf(input).picker.dataset) event.preventDefault();
  choose(input, partsOf(input).active);
}

export function watchPickers() {
  document.addEventListener("input", ({ target }) => target.matches("[role=combobox]") && search(target));
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
}

// Dialogs, menus, ticks, and files dropped on the page.

/** Sets those of the named fields that the form has. */
export function fill(parent, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = parent.querySelector(`[name="${name}"]`);
    if (field && value !== null) field.value = value;
  }
}

/** Opens a dialog, with some of its fields filled in by name. */
export function openDialog(id, values = {}) {
  document.querySelector("dialog[open]")?.close();
  const dialog = document.getElementById(id);
  fill(dialog, values);
  dialog.querySelector("[data-problem]")?.setAttribute("hidden", "");
  dialog.showModal();
  const first = dialog.querySelector("form :is(input:not([type=hidden]), select, textarea, button.primary)");
  first?.focus();
  first?.select?.();
  return dialog;
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
}

function onClick({ target }) {
  closeMenus(target.closest("summary")?.parentElement);
  target.closest("[data-closes]")?.closest("dialog").close();
  const opener = target.closest("button[data-opens]");
  if (opener) openDialog(opener.dataset.opens, JSON.parse(opener.dataset.values ?? "{}"));
  const filler = target.closest("[data-fills]");
  if (filler) {
    fill(filler.form, JSON.parse(filler.dataset.fills));
    filler.form.querySelector("[role=listbox]").replaceChildren();
    filler.form.querySelector("button.primary").focus();
  }
}

// Left on the button that opened the dialog, the focus would take the desk's Enter for itself.
function onClose({ target }) {
  if (target.closest(".desk") && !document.querySelector("dialog[open]")) document.querySelector("h1").focus();
}

function onChange({ target }) {
  if (!target.matches("[data-ticks-all]")) return;
  for (const box of target.form.querySelectorAll("tbody [type=checkbox]")) box.checked = target.checked;
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files") || !document.getElementById("upload")) return;
  event.preventDefault();
  document.getElementById("page").classList.toggle("dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  const dialog = openDialog("upload");
  dialog.querySelector("[type=file]").files = event.dataTransfer.files;
  dialog.querySelector("button.primary").focus();
}

export function watchDialogs() {
  document.addEventListener("click", onClick);
  document.addEventListener("change", onChange);
  document.addEventListener("close", onClose, true);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
}

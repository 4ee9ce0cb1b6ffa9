// Showing another page's content over the table.

import { $, onClick } from "../dom.js";
import { showTimes } from "../page.js";
import { clearReply, showError } from "./commands.js";
import { UNREACHABLE } from "./server.js";

export const dialog = $("#dialog");

export function unreachable() {
  dialog.close();
  showError(UNREACHABLE);
}

export async function showPage(url, options) {
  const response = await fetch(url, options);
  const main = $("main", new DOMParser().parseFromString(await response.text(), "text/html"));
  $(".page", dialog).replaceChildren(...showTimes(main).children);
  dialog.ariaLabel = $("h1", dialog).textContent;
  $("#menu").hidePopover();
  dialog.close(); // If it is open, the focus was in what has just gone.
  dialog.showModal();
  dialog.scrollTop = 0;
  return dialog;
}

/** Draws the page again after a press on one of its `data-stays` buttons, and gives that the focus back. */
export async function refreshDialog(pressed) {
  clearReply();
  const { scrollTop } = dialog;
  await showPage(dialog.dataset.from);
  dialog.scrollTop = scrollTop;
  const again = pressed && $(`[data-stays="${CSS.escape(pressed)}"]`, dialog);
  if (!again) return;
  again.closest("details")?.setAttribute("open", "");
  again.focus();
}

/** Shows a page at the part that its address names, which is unfolded. */
export async function showLinked(url) {
  await showPage((dialog.dataset.from = url));
  const { hash } = new URL(url, location);
  const part = hash && $(hash, dialog);
  if (part) Object.assign(part, { open: true }).scrollIntoView();
  else if (matchMedia("(pointer: fine)").matches) $("input", dialog)?.focus();
}

onClick("[data-dialog]", (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showLinked(link.href).catch(unreachable);
});
onClick("details:not([open]) > summary", ({ parentNode }) => requestAnimationFrame(() => parentNode.scrollIntoView({ block: "nearest" })), dialog);
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());

// Enough for the actions' own English words. People's names are matched by the server.
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}|["“”]/gu, "").replace(/[\u2018\u2019]/g, "'").replace(/ı/g, "i").replace(/\s+/g, " ").trim();

dialog.addEventListener("input", ({ target }) => {
  for (const item of dialog.querySelectorAll(".commands li")) item.hidden = !plain(item.textContent).includes(plain(target.value));
});

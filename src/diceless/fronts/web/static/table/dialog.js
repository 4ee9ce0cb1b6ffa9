// Showing another page's content over the table.

import { showTimes } from "../page.js";
import { showError } from "./commands.js";
import { $, UNREACHABLE } from "./server.js";

export const dialog = $("#dialog");

export function unreachable() {
  dialog.close();
  showError(UNREACHABLE);
}

export async function showPage(url, options) {
  const response = await fetch(url, options);
  const main = $("main", new DOMParser().parseFromString(await response.text(), "text/html"));
  $(".page", dialog).replaceChildren(...main.children);
  showTimes(dialog);
  dialog.ariaLabel = $("h1", dialog).textContent;
  $("#menu").hidePopover();
  dialog.close(); // If it is open, the focus was in what has just gone.
  dialog.showModal();
  dialog.scrollTop = 0;
  return dialog;
}

// Keeping the notebook's pane and the story's links up to date.

import { $, make, on } from "../../dom.js";
import { shownPane } from "../panes.js";
import { address } from "../server.js";
import { digest, place, refresh } from "./pane.js";

const MOST_ENTRIES = 200;
const [story, news] = [$("#story"), $("#notebook-news")];
const fold = news.parentNode;

/** Tells the socket what is shown, as an open fold. It answers in `news`, now and whenever that would look different. */
function watch() {
  const holders = new Set([...story.querySelectorAll(".page-link")].map((link) => link.closest("[data-seq]")));
  const entries = [...holders].slice(-MOST_ENTRIES).map((entry) => entry.id.slice(1));
  const shown = { place: shownPane() === "notebook" ? place() : null, entries };
  const [name, open] = [`notebook ${JSON.stringify(shown)}`, Boolean(shown.place || entries.length)];
  if (fold.hasAttribute("open") === open && (!open || fold.dataset.fold === name)) return;
  fold.dataset.fold = name;
  fold.toggleAttribute("open", open);
  fold.dispatchEvent(new Event("toggle"));
}

/** Makes a link lead to a page, or with none makes it plain text. */
function relink(old, page) {
  if ((old.dataset.page ?? "") === page) return;
  const link = make(page ? "a" : "span", { className: old.className }, ...old.childNodes);
  if (old.dataset.under) link.dataset.under = old.dataset.under;
  if (page) [link.href, link.dataset.page] = [address("", { page }), page];
  old.replaceWith(link);
}

function takeNews() {
  const now = JSON.parse(news.textContent);
  for (const [label, pages] of Object.entries(now.links)) {
    const links = document.getElementById(`e${label}`)?.querySelectorAll(".page-link");
    if (links?.length === pages.length) links.forEach((link, at) => relink(link, pages[at]));
  }
  if (now.digest && now.digest !== digest()) refresh().catch(() => {});
}

new MutationObserver(takeNews).observe(news, { childList: true, characterData: true, subtree: true });
on("entries pane notebook", watch);
watch();

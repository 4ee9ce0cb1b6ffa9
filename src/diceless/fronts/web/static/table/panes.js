// Which pane is in view, and how much room the card takes on a phone. "View as" uses this too.

import { beforePaint, on, onClick, raise, set } from "../dom.js";

const tabs = [...document.querySelectorAll('[name="pane"]')];
const tabOf = (name) => tabs.find((tab) => tab.value === name);
const offered = (tab) => tab.offsetParent !== null;
export const phone = matchMedia("(width < 54rem)");
const [dock, card, fold] = ["dock", "card", "fold"].map((id) => document.getElementById(id));

export const shownPane = () => tabs.find((tab) => tab.checked).value;
const announce = () => raise("pane", shownPane());

/** Brings a pane into view: "middle", "board", "side" or "notebook". The document gets a "pane" event if the tab changes. */
export function showPane(name) {
  if (name === "board" && !offered(tabOf(name)) && document.body.matches(".wide-notebook")) name = "side";
  const tab = tabOf(name);
  if (tab.checked || !offered(tab)) return;
  tab.checked = true;
  announce();
}

/** Makes the notebook's column wide enough to read or write a page in, or narrow again for its list. */
export const widenNotebook = (wide) => document.body.classList.toggle("wide-notebook", wide);

function fitTabs() {
  if (shownPane() !== "notebook") showPane(tabs.find(offered).value);
}

document.querySelector(".panes").addEventListener("change", announce);
for (const width of ["54rem", "76rem"]) matchMedia(`(width >= ${width})`).addEventListener("change", fitTabs);
fitTabs();

// At first the card has the room that leaves half the screen to the story. Its button opens it in full, or folds it to a line.
const awaited = () => [...card.querySelectorAll("[data-alert], .primary")].map((each) => each.dataset.alert ?? each.textContent).join("\n");
const asked = () => [...card.querySelectorAll(":scope > .prompt > p:first-of-type")].map((each) => each.textContent).join("\n") + awaited();
let [sizedFor, scrolledFor] = [awaited(), asked()];
let backButton;

function labelFold() {
  if (!phone.matches || dock.matches(".with-form")) return;
  const folded = dock.dataset.card === "folded";
  const cut = !dock.dataset.card && (card.querySelector(".yours > .spread, [data-opens-card]") || card.scrollHeight > card.clientHeight + 4);
  const why = card.querySelector(".paused") ? "Paused" : card.querySelector(".yours") ? "Your move" : "";
  const after = (words) => [why, words].filter(Boolean).join(": ");
  const ariaLabel = folded ? after("Open the card") : cut ? "Show the whole card" : "Fold the card";
  set(fold, { hidden: false, ariaExpanded: String(!folded && !cut), ariaLabel });
  set(fold.firstChild, { textContent: folded ? after(card.querySelector(".prompt > p")?.textContent ?? "Open the card") : cut ? why || "More" : "" });
  fold.classList.toggle("awaited", Boolean(why));
}

/** Scrolls a card that is cut short just far enough to show its highlighted button. */
function showWayForward() {
  const button = [...card.querySelectorAll(".primary")].find((each) => each.offsetParent);
  if (phone.matches && button && !dock.dataset.card) button.scrollIntoView({ block: "nearest" });
}

/** A card that says something new goes back to its top. Behind a form or another pane it cannot scroll, so that waits. */
function fitCard() {
  labelFold();
  if (scrolledFor === asked() || !card.offsetParent) return;
  scrolledFor = asked();
  card.scrollTop = 0;
  showWayForward();
}

/** `size` is "open", "folded", or nothing for the first size. Android's Back button closes an open card, as it does a form. */
function resizeCard(size) {
  if (size) dock.dataset.card = size;
  else delete dock.dataset.card;
  backButton?.destroy();
  if (size === "open" && window.CloseWatcher) backButton = Object.assign(new CloseWatcher(), { onclose: () => resizeCard() });
  beforePaint(fitCard);
}

fold.addEventListener("click", () => resizeCard(fold.ariaExpanded === "true" ? "folded" : "open"));
// A game that shows only part of a move in the card's first size has such a button.
onClick("[data-opens-card]", () => {
  resizeCard("open");
  card.focus({ preventScroll: true });
});

on("redrawn", () => {
  if (sizedFor !== awaited()) {
    sizedFor = awaited();
    if (sizedFor) raise("awaited");
    resizeCard();
  }
  beforePaint(fitCard);
});
card.addEventListener("toggle", labelFold, { capture: true });
new ResizeObserver(() => {
  fitCard();
  showWayForward();
}).observe(card);

const measuring = new ResizeObserver(([{ target }]) => {
  const height = target.offsetHeight; // Behind a form or another pane it is 0, and the card would jump on coming back.
  if (height) requestAnimationFrame(() => dock.style.setProperty("--composer", `${height}px`));
});
for (const each of document.querySelectorAll("#composer")) measuring.observe(each);

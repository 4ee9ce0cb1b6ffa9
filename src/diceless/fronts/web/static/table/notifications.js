// Telling the player: in the tab's title, and to a screen reader.

import { $, make, set } from "../dom.js";

const title = document.title;
const alerts = () => [...document.querySelectorAll("#card [data-alert]")].map((each) => each.dataset.alert);
let known = alerts();
let missed = 0;
let called = false;

function showTitle() {
  if (!document.hidden) [missed, called] = [0, false];
  $(".panes").classList.toggle("alert", known.length > 0);
  const why = $("#card .paused") ? "Paused" : known.length ? "Your move" : called ? "For you" : "";
  set(document, { title: `${missed ? `(${missed}) ` : ""}${why ? `● ${why} · ` : ""}${title}` });
}

export function speak(text) {
  const log = $("#spoken");
  log.append(make("p", { textContent: text }));
  while (log.children.length > 10) log.firstChild.remove();
}

function wording(entry) {
  const copy = entry.cloneNode(true);
  for (const spoiler of copy.querySelectorAll(".spoiler")) spoiler.replaceWith("[spoiler]");
  return [...copy.querySelectorAll(".by strong, .said")].map((each) => each.textContent).join(": ");
}

/** Announces new entries, and whatever is newly awaited. */
export function announce(entries) {
  const awaited = alerts().filter((text) => !known.includes(text));
  const forMe = entries.filter((entry) => entry.matches(".for-you"));
  known = alerts();
  if (entries.some((entry) => entry.matches(".revision"))) $("#spoken").replaceChildren(); // It may hold erased words.
  for (const text of [...entries.slice(-5).map(wording), ...awaited]) speak(text);
  missed += entries.length;
  called ||= forMe.length > 0;
  showTitle();
}

document.addEventListener("visibilitychange", showTitle);
showTitle();

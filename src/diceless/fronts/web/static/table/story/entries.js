// The entries that the page holds. They stand in several lists, so that the browser can pass over those that are out of view.

import { $, make, painted, raise } from "../../dom.js";

const IN_A_LIST = 25;
const story = $("#story");

export const held = [...story.querySelectorAll("[data-seq]")];
export const seq = (entry) => Number(entry?.dataset.seq ?? 0);

/** Gives the index of the first entry of which something is true, as it is of all that follow. */
export function firstIndex(test) {
  let [low, high] = [0, held.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(held[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const indexFrom = (place) => firstIndex((entry) => seq(entry) >= place);
export const entryAt = (place) => [held[indexFrom(place)]].find((entry) => entry && seq(entry) === place);

/** Puts each entry in its place, instead of any older copy that differs. The document gets an "entries" event. */
export function put(entries) {
  for (const entry of entries) {
    const at = indexFrom(seq(entry));
    const [previous, next] = [held[at - 1], held[at]];
    if (seq(next) === seq(entry)) {
      if (next.outerHTML !== entry.outerHTML) next.replaceWith((held[at] = entry));
      continue;
    }
    if (!previous) story.prepend(make("ol", { className: "story" }, entry));
    else if (next || previous.parentNode.childElementCount < IN_A_LIST) previous.after(entry);
    else story.append(make("ol", { className: "story" }, entry));
    held.splice(at, 0, entry);
  }
  if (entries.length) raise("entries", entries.filter((entry) => entry.isConnected));
}

/** Removing many entries at once would hold the page up, so whole lists are hidden, and then removed a frame apart. */
async function removeLists(lists) {
  for (const list of lists) list.classList.add("gone");
  for (const list of lists.reverse()) {
    await painted();
    list.remove();
  }
}

/** Lets go of entries, chosen as by `splice`, and gives them. */
export function drop(from, count = Infinity) {
  const dropped = held.splice(from, count);
  const kept = [held[from - 1]?.parentNode, held[from]?.parentNode];
  removeLists([...new Set(dropped.map((entry) => entry.parentNode))].filter((list) => !kept.includes(list)));
  for (const entry of dropped) if (kept.includes(entry.parentNode)) entry.remove();
  return dropped;
}

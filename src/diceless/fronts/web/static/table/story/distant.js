// In a long story the browser draws only the entries near the reader. The others keep their height, so nothing moves,
// and the browser's own search still finds their words.

import { $ } from "../server.js";

const FEW = 120; // So many entries are all drawn.
const NEAR = 3000; // Pixels above and below the view.
const [list, scroll] = [$("#story"), $("#scroll")];
let last = {};

function draw(entry) {
  entry.hidden = false;
  entry.removeAttribute("style");
}

function skip(entry, height) {
  entry.style.height = `${height}px`;
  entry.setAttribute("hidden", "until-found");
}

/** Leaves a fresh copy of an entry undrawn if the old one is. */
export function drawLike(old, fresh) {
  if (old.hidden) skip(fresh, parseFloat(old.style.height));
}

/**
 * Chooses anew which entries are drawn, if much has changed since the last time: `newest` is the end of the feed, and
 * `filter` the kind of entry that is shown. The change is made through `keepingInPlace`.
 */
export function drawNearby(newest, filter, keepingInPlace) {
  const { scrollTop: top, scrollHeight: whole, clientHeight: height } = scroll;
  const moved = Math.abs(top - last.top) + Math.abs(whole - last.whole) > NEAR / 3;
  if (!height || (!moved && filter === last.filter && newest < last.newest + 20)) return;
  const many = list.children.length > FEW;
  const changes = [];
  let inView;
  for (const entry of list.children) {
    if (!entry.offsetParent) continue;
    const below = entry.offsetTop + entry.offsetHeight - top;
    const distant = many && (below < -NEAR || entry.offsetTop > top + height + NEAR) && !entry.matches(":focus-within");
    if (below > 0) inView ??= entry;
    if (distant === Boolean(entry.hidden)) continue;
    const box = entry.getBoundingClientRect();
    changes.push(() => (distant ? skip(entry, box.height) : draw(entry)));
  }
  if (changes.length) keepingInPlace(inView, () => changes.forEach((change) => change()));
  last = { top: scroll.scrollTop, whole: scroll.scrollHeight, newest, filter };
}

list.addEventListener("beforematch", ({ target }) => draw(target));

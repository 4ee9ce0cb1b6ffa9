// The story holds one unbroken run of the seat's feed. An entry is added only next to its neighbour, so none is
// ever missing or doubled.

import { showTimes } from "./page.js";
import { parse } from "./patch.js";
import { $, address, ask, table } from "./server.js";

const PAGE = 60;
const MOST = 400;
const [list, scroll] = [$("#story"), $("#scroll")];
const shown = () => [...list.querySelectorAll(":scope > [data-seq]")];
const seq = (entry) => Number(entry?.dataset.seq ?? 0);
const last = () => seq(shown().at(-1));
let newest = Number(table.last);
let following = true;
let revisions = 0;

function entriesOf(html) {
  const entries = parse(html);
  showTimes(entries);
  return [...entries.children];
}

/** Reads a page, and reads it again if something was revised meanwhile. */
async function read(after, most) {
  const before = revisions;
  const { story } = await ask(address("/story", { after, most }));
  return before === revisions ? entriesOf(story) : read(after, most);
}

function append(entries) {
  let end = last();
  for (const entry of entries) {
    if (seq(entry) !== end + 1) continue;
    list.append(entry);
    end += 1;
  }
}

function settle() {
  $("#earlier").hidden = seq(shown()[0]) <= 1;
  $("#later").hidden = last() >= newest;
  if (following) scroll.scrollTop = scroll.scrollHeight;
  $("#newest").hidden = following;
  document.dispatchEvent(new Event("reading"));
}

/** Makes a change above the reader's place without moving it. */
function holding(entry, change) {
  const top = entry.offsetTop - scroll.scrollTop;
  change();
  scroll.scrollTop = entry.offsetTop - top;
}

async function revise() {
  revisions += 1;
  const first = seq(shown()[0]);
  for (let after = first - 1; after < last(); after += 200) {
    for (const entry of await read(after, 200)) {
      const old = $(`[data-seq="${seq(entry)}"]`, list);
      if (old && old.outerHTML !== entry.outerHTML) old.replaceWith(entry);
    }
  }
  settle();
}

/** Takes in what the socket has sent, and gives the new entries. */
export function receive(html, upTo) {
  const entries = entriesOf(html);
  newest = Math.max(newest, upTo);
  if (document.hidden && entries.length && !$(".divider", list) && seq(entries[0]) === last() + 1) list.append(divider());
  append(entries);
  if (following) for (const entry of shown().slice(0, -MOST)) entry.remove();
  if (entries.some((entry) => entry.matches(".revision"))) revise().catch(() => location.reload());
  settle();
  return entries;
}

/** Gives the newest entry that the reader has come to. */
export function reached() {
  if (document.hidden || !scroll.clientHeight) return 0;
  const bottom = scroll.scrollTop + scroll.clientHeight;
  return following ? last() : seq(shown().findLast((entry) => entry.offsetParent && entry.offsetTop < bottom));
}

export async function goToNewest() {
  if (last() < newest) list.replaceChildren(...(await read(Math.max(newest - PAGE, 0), 200)));
  following = true;
  settle();
}

function divider() {
  return parse('<li class="divider">New since you were last here</li>').firstChild;
}

$("#earlier").addEventListener("click", async () => {
  const top = shown()[0];
  const entries = await read(Math.max(seq(top) - 1 - PAGE, 0), Math.min(PAGE, seq(top) - 1));
  if (top !== shown()[0]) return;
  following = false;
  holding(top, () => {
    list.prepend(...entries);
    for (const entry of shown().slice(MOST)) entry.remove();
    settle();
  });
});

$("#later").addEventListener("click", async () => {
  append(await read(last(), PAGE));
  holding(shown().at(-1), () => shown().slice(0, -MOST).forEach((entry) => entry.remove()));
  settle();
});

$("#newest").addEventListener("click", goToNewest);
$(".filters").addEventListener("change", settle);

// Only scrolling upward stops the following: the story also moves when it grows, or when the card below does.
let lastTop = 0;
scroll.addEventListener("scroll", () => {
  const atEnd = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 30;
  if (atEnd || scroll.scrollTop < lastTop) following = atEnd && last() >= newest;
  lastTop = scroll.scrollTop;
  $("#newest").hidden = following;
  document.dispatchEvent(new Event("reading"));
});
new ResizeObserver(settle).observe(scroll);

const unread = Number(table.seen) && $(`[data-seq="${Number(table.seen) + 1}"]`, list);
const linked = table.at && document.getElementById(`e${table.at}`);
if (unread) unread.before(divider());
if (linked) linked.classList.add("linked");
if (linked || unread) {
  scroll.scrollTop = (linked || unread).offsetTop - 60;
  following = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 30 && last() >= newest;
}
settle();

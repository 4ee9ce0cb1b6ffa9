// The story holds all of one thread's entries between two places in the seat's feed. That stretch grows only at its
// ends, so no entry is ever missing or doubled.

import { $, beforePaint, on, parse, set } from "../../dom.js";
import { showTimes } from "../../page.js";
import { showPane } from "../panes.js";
import { address, request, table } from "../server.js";
import { drop, entryAt, firstIndex, held, indexFrom, put, seq } from "./entries.js";
import { countedIn, isRunning, isShown, shownThread } from "./threads.js";
import { WHISPERS, arrived, countUnread, firstUnread, markAllRead, markRead } from "./unread.js";

const PAGE = 60;
const MOST = 400;
const MOST_UNSEEN = 2000; // While the reader is elsewhere, the story grows to this many, and the rest wait behind Later.
const ABOVE = 60; // Pixels left above an entry that the story is scrolled to.
const ROOM_TO_CATCH_UP = 96; // Pixels. A shorter story has room only for "Go to the newest".
const NUMBERS = new Intl.NumberFormat("en");
const [list, scroll, filters] = [$("#story"), $("#scroll"), $(".filters")];
const threadOf = (entry) => Number(entry.dataset.thread ?? 0);
const isVisible = (entry) => Boolean(entry.offsetParent);
const topOf = (entry) => entry.parentNode.offsetTop + entry.offsetTop;
const endOf = (entry) => topOf(entry) + entry.offsetHeight;
const atEnd = () => scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 30;
const watched = () => !document.hidden && scroll.clientHeight > 0;
const replyInputs = () => $("#card [data-reply-inputs]")?.dataset.replyInputs;

const divider = parse('<li class="divider">New since you were last here</li>').firstChild;
const nothing = parse('<p class="empty" role="status" hidden></p>').firstChild;
const catchUp = parse('<p class="catch-up small"><button></button><button>Mark as read</button></p>').firstChild;
let newest = Number(table.last);
let [start, end] = [Number(table.start), Number(table.end)]; // The stretch is after `start`, up to and with `end`.
let stretch = {}; // Replaced with the stretch, so that a page which was asked for before can be dropped.
let backlog = newest; // Entries up to this one were written before the socket connected.
let missed = 0; // The first entry that came while the story was out of view. Scrolling by itself stops there.
let following = true; // The story scrolls to each new entry.
let lastTop = 0;
let arriving = false; // News has changed the page, which may have moved the story, and has yet to be measured.
let revisions = 0;
let menu; // The entry's menu that was opened last.
let drawnWith = replyInputs();

const entriesOf = (html) => [...showTimes(parse(html)).children];

/** Gives the threads that are being read. In a private scene, that includes whispers if the first unread one shows. */
function beingRead() {
  const own = countedIn(shownThread());
  return !own.includes(WHISPERS) && entryAt(firstUnread([WHISPERS])) ? [...own, WHISPERS] : own;
}

/** Reads a page, and reads it again if something was revised meanwhile. Gives nothing if the story has moved on. */
async function read(query) {
  const [revised, asked] = [revisions, stretch];
  const page = await request(address("/story", { most: PAGE, thread: shownThread(), ...query }));
  if (asked !== stretch) return;
  return revised === revisions ? { ...page, entries: entriesOf(page.story).filter((entry) => isShown(threadOf(entry))) } : read(query);
}

function keepNewest() {
  if (held.length > MOST) start = seq(drop(0, held.length - MOST).at(-1));
}

/** Scrolls, without counting what is passed over as read. */
function jump(top) {
  if (scroll.scrollTop !== top) scroll.scrollTop = top; // Setting it ends a flick on an iPhone.
  lastTop = scroll.scrollTop;
}

function stopAt(entry) {
  jump(topOf(entry) - ABOVE);
  following = atEnd() && end >= newest;
}

/** Marks the entries whose ends are in view, or have just been scrolled past, and offers a way back to any above. */
function trackReading(from = scroll.scrollTop) {
  set($("#newest"), { hidden: following || Boolean(menu?.open && menu.isConnected) });
  if (!watched()) return;
  const bottom = scroll.scrollTop + scroll.clientHeight + (atEnd() ? 30 : 0);
  const seen = [];
  const above = firstIndex((entry) => !isVisible(entry) || endOf(entry) > from);
  for (const entry of held.slice(Math.max(above, indexFrom(firstUnread(beingRead()))))) {
    if (!isVisible(entry)) continue;
    if (endOf(entry) > bottom) break;
    if (endOf(entry) > from) seen.push(seq(entry));
  }
  markRead(seen);
  const [place, count] = [firstUnread(beingRead()), countUnread(beingRead())];
  const next = entryAt(place);
  const behind = next ? !isVisible(next) || endOf(next) <= from : place <= start && !list.ariaBusy;
  catchUp.classList.toggle("behind", behind && scroll.clientHeight >= ROOM_TO_CATCH_UP);
  if (behind || !catchUp.firstChild.textContent) set(catchUp.firstChild, { textContent: `Catch up (${NUMBERS.format(count)})` });
}

function explainEmptyFilter() {
  const filter = $(":checked", filters);
  const whole = $("#earlier").hidden && $("#later").hidden;
  set(nothing, { hidden: filter.value === "all" || !held.length || held.some(isVisible) });
  if (nothing.hidden) return;
  nothing.textContent = `Nothing under “${filter.labels[0].textContent}” ${whole ? "yet" : "in this part of the story"}.`;
}

function refresh() {
  set($("#earlier"), { hidden: !start || Boolean(list.ariaBusy) });
  set($("#later"), { hidden: end >= newest });
  explainEmptyFilter();
  const stop = missed && held.slice(indexFrom(missed)).find(isVisible);
  if (following && stop) {
    if (document.hidden || scroll.scrollHeight - topOf(stop) > scroll.clientHeight) stop.before(divider);
    stopAt(stop);
  } else if (following) jump(scroll.scrollHeight);
  if (watched()) missed = 0;
  trackReading();
}

/** Makes a change above an entry without moving it, or the copy that takes its place. */
function keepingInPlace(entry, change) {
  const top = entry && topOf(entry) - scroll.scrollTop;
  change();
  const now = entry && entryAt(seq(entry));
  if (now) jump(topOf(now) - top);
}

/** Draws the stretch again. It gains the entries of a scene that has ended, unless they are too many to hold. */
async function reloadEntries() {
  revisions += 1;
  const most = held.length + MOST;
  for (let after = start; after < end; ) {
    const page = await read({ after, most: 200 });
    if (!page || page.end <= after) return;
    const entries = page.entries.filter((entry) => seq(entry) > start && seq(entry) <= end);
    keepingInPlace(held.find((entry) => endOf(entry) > scroll.scrollTop), () => put(entries));
    if (held.length > most) return openThread();
    after = page.end;
  }
  refresh();
}

/** Takes in what the socket has sent, and gives the new entries. A socket's first message has none. */
export function receive(html, upTo) {
  const entries = entriesOf(html);
  newest = Math.max(newest, upTo);
  if (!entries.length) backlog = newest;
  const added = [];
  for (const entry of entries) {
    arrived(seq(entry), threadOf(entry), isRunning(threadOf(entry)));
    const full = held.length + added.length >= MOST_UNSEEN && !entry.matches(".mine"); // An own post leads to the end.
    if (seq(entry) !== end + 1 || full) continue;
    if (isShown(threadOf(entry))) added.push(entry);
    end += 1;
  }
  put(added);
  markRead(entries.filter((entry) => entry.matches(".mine")).map(seq));
  const [late, followed] = [seq(entries[0]) <= backlog, following];
  arriving = true;
  beforePaint(() => {
    arriving = false;
    if (late || !watched()) missed ||= seq(entries[0]);
    else if (following) markRead(entries.filter(isVisible).map(seq));
    if (followed && following && !missed) keepNewest();
    refresh();
  });
  const outdated = drawnWith !== replyInputs() || entries.some((entry) => entry.matches(".revision"));
  drawnWith = replyInputs();
  if (outdated) reloadEntries().catch(() => location.reload());
  return entries;
}

/** Starts a new stretch at the end of the feed. What arrives meanwhile is added as usual. */
async function loadNewest() {
  const mine = (stretch = {});
  [start, end, following, missed] = [newest, newest, true, 0];
  drop(0);
  list.ariaBusy = "true";
  refresh();
  try {
    const page = await read({ up_to: start });
    put(page?.entries ?? []);
    start = page?.start ?? start;
  } finally {
    if (mine === stretch) list.ariaBusy = null;
    $("#earlier").hidden = !start || Boolean(list.ariaBusy); // After a failure, it is the way to try again.
  }
  return mine === stretch;
}

export async function goToNewest() {
  if (end < newest) await loadNewest();
  [following, missed] = [true, 0];
  refresh();
}

/** Marks the first unread entry, if it shows, and says where it is. A first visit has none. */
function markFirstUnread() {
  const place = firstUnread(beingRead());
  const entry = place > 1 && entryAt(place);
  if (entry) entry.before(divider);
  return entry ? place : 0;
}

async function openThread() {
  if (!(await loadNewest())) return;
  [following, missed] = [true, markFirstUnread()];
  refresh();
}

async function goToUnread() {
  const place = firstUnread(beingRead());
  if (!entryAt(place)) {
    const page = await read({ after: place - 1 });
    if (!page) return;
    [start, end, stretch, list.ariaBusy] = [page.start, page.end, {}, null];
    drop(0);
    put(page.entries);
  }
  $('[name="filter"][value="all"]').checked = true;
  held[indexFrom(place)]?.before(divider);
  [following, missed] = [true, place];
  refresh();
}

$("#earlier").addEventListener("click", async () => {
  const page = await read({ up_to: start });
  if (page?.end !== start) return;
  following = false;
  keepingInPlace(held[0], () => {
    put(page.entries);
    start = page.start;
    if (held.length > MOST) end = seq(drop(MOST)[0]) - 1;
    refresh();
  });
  refresh();
});

$("#later").addEventListener("click", async () => {
  const page = await read({ after: end });
  if (page?.start !== end) return;
  put(page.entries);
  end = page.end;
  keepingInPlace(held.at(-1), keepNewest);
  refresh();
});

document.addEventListener("click", ({ target }) => {
  const pressed = target.closest(".entry-menu");
  if (menu && menu !== pressed) menu.open = false;
  menu = pressed;
  for (const each of list.children) each.classList.toggle("with-menu", each.contains(menu));
});

function showMenu() {
  if (menu?.open) menu.lastElementChild.scrollIntoView({ block: "nearest" });
  trackReading();
}
list.addEventListener("toggle", showMenu, { capture: true });

on("thread", openThread);
// The reader's own move brings the newest into view. Editing or erasing an older post leaves them beside it.
on("acted", (own) => !following && own.some((place) => place > end || entryAt(place)?.matches(":not(.revision)")) && goToNewest());
$("#newest").addEventListener("click", goToNewest);
catchUp.firstChild.addEventListener("click", goToUnread);
catchUp.lastChild.addEventListener("click", () => {
  markAllRead(beingRead());
  trackReading();
});
filters.addEventListener("change", refresh);
$("#show-filters").addEventListener("click", () => {
  showPane("middle");
  filters.hidden = false;
  $(":checked", filters).focus();
});
$(".dismiss", filters).addEventListener("click", () => {
  $('[value="all"]', filters).click();
  filters.hidden = true;
  scroll.focus();
});
on("visibilitychange", refresh);

// Only scrolling upward stops the following: the story also moves when it grows, or when the card below does.
scroll.addEventListener("scroll", () => {
  if (scroll.scrollTop === lastTop || (arriving && following)) return; // This is not the reader's doing.
  const from = Math.min(lastTop, scroll.scrollTop);
  if (atEnd() || scroll.scrollTop < lastTop) following = atEnd() && end >= newest;
  lastTop = scroll.scrollTop;
  trackReading(from);
});
new ResizeObserver(refresh).observe(scroll);

scroll.prepend(catchUp);
$("#later").parentNode.before(nothing);

// The story opens at a linked entry, or else at the first unread one. A first visit and a switch of seat open at the newest.
const unread = markFirstUnread();
const linked = table.at && document.getElementById(`e${table.at}`);
if (linked) {
  linked.classList.add("linked");
  stopAt(linked);
} else if (!$("#scene .switch")) missed = unread;
refresh();

// What is unread, by the thread that each entry belongs to. A thread's read mark is one place in the seat's feed, so
// it moves only over entries that have all been seen. service/read/unread.py describes the marks.

import { raise } from "../../dom.js";
import { storageKey, table } from "../server.js";

export const [OPEN_TABLE, WHISPERS] = [0, -1];

const unread = new Map(); // From a thread to its unread places, in order.
const ahead = new Set(); // Entries that have been seen beyond one that has not.
let known = Number(table.last);

const placesIn = (thread) => unread.get(thread) ?? unread.set(thread, new Set()).get(thread);
const firstOf = (places) => places?.values().next().value ?? Infinity;

// A reloaded page is drawn before the old one has sent its last marks, so the old one leaves them here too.
const LEFT = storageKey("read");
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
const left = (reloaded && JSON.parse(sessionStorage.getItem(LEFT))) || {};
addEventListener("pagehide", () => {
  const marks = unreadThreads().map((each) => [each, markOf([each])]);
  sessionStorage.setItem(LEFT, JSON.stringify({ ...Object.fromEntries(marks), all: markOf(unreadThreads()) }));
});

for (const [thread, runs] of Object.entries(JSON.parse(table.unread))) {
  const [places, read] = [placesIn(Number(thread)), left[thread] ?? left.all ?? 0];
  for (const [first, last] of runs) for (let place = Math.max(first, read + 1); place <= last; place++) places.add(place);
}

export const unreadThreads = () => [...unread.keys()];

/** Gives Infinity if these threads have all been read. */
export const firstUnread = (threads) => Math.min(...threads.map((each) => firstOf(unread.get(each))));
const markOf = (threads) => Math.min(firstUnread(threads) - 1, known);

const countUnseen = (places) => (places?.size ? places.size - [...ahead].filter((place) => places.has(place)).length : 0);
export const countUnread = (threads) => threads.reduce((sum, each) => sum + countUnseen(unread.get(each)), 0);

/** Takes in a new entry. That of a scene which has ended counts as the open table's, unless the scene has a mark. */
export function arrived(place, thread, running) {
  if (place <= known) return;
  known = place;
  placesIn(running || thread === WHISPERS || unread.has(thread) ? thread : OPEN_TABLE).add(place);
}

export function markRead(seen) {
  for (const place of seen) ahead.add(place);
  for (const places of unread.values()) while (ahead.delete(firstOf(places))) places.delete(firstOf(places));
  if (!countUnread(unreadThreads())) {
    unread.clear();
    for (const place of ahead) if (place <= known) ahead.delete(place);
  }
  raise("reading");
}

export function markAllRead(threads) {
  for (const thread of threads) unread.get(thread)?.clear();
  markRead([]);
}

/** Gives how far the whole feed has been read. If some thread has been read further, every thread's mark goes with it. */
export function readMarks() {
  const counted = unreadThreads();
  const seen = markOf(counted);
  if (counted.every((each) => markOf([each]) === seen)) return `${seen}`;
  return [seen, ...counted.slice(-200).map((each) => `${each}:${markOf([each])}`)].join(" ");
}

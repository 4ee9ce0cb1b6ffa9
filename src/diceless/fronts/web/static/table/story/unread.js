// The read mark. It is one place in the seat's feed, so it moves only over entries that have all been seen.

import { table } from "../server.js";

const ahead = new Set(); // Entries that have been seen beyond one that has not.
let mark = Number(table.seen);

export const firstUnread = () => mark + 1;

export function markReadUpTo(place) {
  mark = Math.max(mark, place);
  while (ahead.delete(mark + 1)) mark += 1;
  document.dispatchEvent(new Event("reading"));
}

export function markRead(places) {
  for (const place of places) ahead.add(place);
  markReadUpTo(mark);
}

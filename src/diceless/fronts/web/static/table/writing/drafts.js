// What the browser keeps of a seat's unsent writing.

import { keep, kept, newKey, place } from "../server.js";

export const keepDraft = (name, draft) => keep(name, draft && { ...draft, at: Date.now() });

/** Gives the names that start so, the most recently kept first. */
export function names(start) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(place(start)));
  return keys.map((key) => key.slice(place("").length)).sort((a, b) => (kept(b).at ?? 0) - (kept(a).at ?? 0));
}

/**
 * Gives what this tab was writing, and a function that keeps it. Each tab keeps its own, so none overwrites another's.
 * A tab with none takes over the newest of another tab, which writes it back if it is still open.
 */
export function tabDraft(kind) {
  const own = `${kind} ${newKey()}`;
  const all = names(kind);
  const source = all.find((name) => name === sessionStorage.getItem(place(kind))) ?? all[0];
  let latest;
  const save = (value) => keepDraft(own, (latest = value));
  save(source && kept(source));
  sessionStorage.setItem(place(kind), own);
  if (source) keep(source, null);
  addEventListener("storage", ({ key }) => key === place(own) && save(latest));
  addEventListener("pageshow", ({ persisted }) => persisted && save(latest));
  return [latest, save];
}

// What the browser keeps of a seat's unsent writing.

import { store, stored, newKey, storageKey } from "../server.js";

export const storeDraft = (name, draft) => store(name, draft && { ...draft, at: Date.now() });

/** Gives the names of the drafts that have this prefix, the newest first. */
export function draftNames(start) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(storageKey(start)));
  return keys.map((key) => key.slice(storageKey("").length)).sort((a, b) => (stored(b).at ?? 0) - (stored(a).at ?? 0));
}

export const formDrafts = (verb) => draftNames(`unsent [${JSON.stringify(verb)},`);

/** Stops offering the words that a form took from other drafts, once it has been sent. */
export function withdraw(taken = {}) {
  for (const name of draftNames("unsent ")) {
    const draft = stored(name);
    const left = Object.entries(draft.prose ?? {}).filter(([, words]) => !Object.values(taken).includes(words));
    const prose = left.length ? Object.fromEntries(left) : null;
    store(name, (prose || draft.fields) && { ...draft, prose }); // Without fields, it has no form to go back to.
  }
}

/**
 * Gives what this tab was writing, and a function that keeps it. Each tab keeps its own, so none overwrites another's.
 * A tab with none takes over the newest of another tab, which writes it back if it is still open.
 */
export function tabDraft(kind) {
  const own = `${kind} ${newKey()}`;
  const all = draftNames(kind);
  const source = all.find((name) => name === sessionStorage.getItem(storageKey(kind))) ?? all[0];
  let latest;
  const save = (value) => storeDraft(own, (latest = value));
  save(source && stored(source));
  sessionStorage.setItem(storageKey(kind), own);
  if (source) store(source, null);
  addEventListener("storage", ({ key }) => key === storageKey(own) && save(latest));
  addEventListener("pageshow", ({ persisted }) => persisted && save(latest));
  return [latest, save];
}

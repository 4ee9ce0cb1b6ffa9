// Getting at the words that were left in forms, which may never open again.

import { make } from "../../dom.js";
import { clearReply, showReply } from "../commands.js";
import { store, stored } from "../server.js";
import { postWords } from "./composer.js";
import { draftNames } from "./drafts.js";

export const withWords = () => draftNames("unsent ").filter((name) => stored(name).prose);

/** Gives whom the words were for, unless a choice that might alter that was made after the last check. */
function readersOf({ readers, unchecked, prose }) {
  const choices = ({ values }) => JSON.stringify(Object.entries(values).filter(([name]) => !(name in prose)));
  return unchecked && readers?.command && choices(unchecked) !== choices(readers.command) ? null : readers;
}

function row(name, names) {
  const draft = stored(name);
  const textContent = Object.values(draft.prose).join("\n\n");
  function move() {
    postWords(textContent, readersOf(draft));
    store(name, draft.fields && { ...draft, prose: null });
  }
  function discard() {
    store(name, null);
    showUnsent(names);
  }
  const copy = make("button", { textContent: "Copy", dataset: { copyText: textContent } });
  const buttons = [make("button", { textContent: "Make it a post", onclick: move }), copy, make("button", { textContent: "Discard", onclick: discard })];
  return make("div", { className: "stack tight" }, make("q", { className: "plain", textContent }), make("p", { className: "row small" }, ...buttons));
}

/** Shows those of these drafts that have words, as the table's reply. */
export function showUnsent(names) {
  const rows = names.filter((name) => stored(name)?.prose).map((name) => row(name, names));
  if (!rows.length) return clearReply();
  const heading = make("p", { className: "soft", textContent: "Not sent, but kept under Menu:" });
  showReply(make("div", { className: "stack tight" }, heading, ...rows));
}

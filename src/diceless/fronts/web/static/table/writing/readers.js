// Who will see what is being written. A draft keeps the readers that it was begun for, until its writer chooses others.

import { make } from "../patch.js";
import { $, address, request } from "../server.js";

export const preview = (command) => request(address("/preview"), command);

/**
 * Gives a draft's `readers` and `held`, now that `command` would reach `now`. The readers follow what the writer
 * changes. If the table has changed them instead, they stay, and `held` is whom the words would reach.
 */
export async function review({ readers, held }, command, now, byWriter) {
  const follows =
    !readers ||
    readers.key === now.key ||
    (byWriter && !held && (await preview(readers.command)).readers.key === readers.key);
  return follows ? { readers: { ...now, command }, held: null } : { readers, held: now };
}

/** Readers that depend on what is still to be written come with `where` it is being written. */
export const settled = (readers) => !readers?.where;
export const named = (readers) => readers.where ?? readers.text;

/** Fills in the line that names the readers. Each of `choices` is a button's label and what it does. */
export function showReaders(line, { readers, held }, { note = "", reveals = "", choices = [] }) {
  const seen = held
    ? `You began this for ${named(readers)}, but that has changed. Choose who will see it.`
    : readers && settled(readers) && `Seen by ${readers.text}.`;
  const text = [seen, reveals, note].filter(Boolean).join(" ");
  if ($("p", line).textContent !== text) $("p", line).textContent = text;
  line.classList.toggle("private", Boolean(readers) && settled(readers) && readers.key !== "all");
  line.classList.toggle("brief", text === seen && !held && readers?.key === "all" && !choices.length);
  line.classList.toggle("held", Boolean(held));
  line.classList.toggle("reveals", Boolean(reveals));
  // A button stays the same one for as long as it says the same, so that it keeps the focus and a press that has begun.
  const row = $(".row", line);
  const labels = choices.map(([label]) => label);
  if (labels.join("\n") !== [...row.children].map((button) => button.textContent).join("\n")) {
    row.replaceChildren(...labels.map((textContent) => make("button", { type: "button", textContent })));
  }
  choices.forEach(([, choose], at) => (row.children[at].onclick = choose));
}

// Who will see what is being written. A draft keeps the readers that it was begun for, until its writer chooses others.

import { $, buttonsIn, set } from "../../dom.js";
import { address, request } from "../server.js";

export const preview = (command) => request(address("/preview"), command);

/**
 * Gives a draft's `readers` and `held`, now that `command` would reach `now`. The readers follow what the writer
 * changes. If the table has changed them instead, they stay, and `held` is whom the words would reach. So do readers with no
 * `command`, which came with words from another draft.
 */
export async function review({ readers, held }, command, now, byWriter) {
  const follows =
    !readers ||
    readers.key === now.key ||
    (byWriter && !held && readers.command && (await preview(readers.command)).readers.key === readers.key);
  return follows ? { readers: { ...now, command }, held: null } : { readers, held: now };
}

/** Readers that depend on what is still to be written come with `where` it is being written. */
export const settled = (readers) => !readers?.where;
export const named = (readers) => readers.where ?? readers.text;

/** Fills in the line that names the readers. Each of `choices` is a button's label and what it does. `but` names an exception. */
export function showReaders(line, { readers, held }, { reveals = "", but = "", choices = [] }) {
  const seen = held
    ? `You began this for ${named(readers)}, but ${readers.fromForm ? "a post cannot go to just those" : "that has changed"}. Choose who will see it.`
    : readers && settled(readers) && `Seen by ${readers.text}${but && `, but ${but}`}.`;
  const text = [seen, reveals].filter(Boolean).join(" ");
  set($("p", line), { textContent: text });
  line.classList.toggle("private", Boolean(readers) && settled(readers) && readers.key !== "all");
  line.classList.toggle("brief", text === seen && !held && readers?.key === "all" && !choices.length);
  line.classList.toggle("held", Boolean(held));
  line.classList.toggle("reveals", Boolean(reveals));
  const buttons = buttonsIn($(".row", line), choices.map(([label]) => label));
  choices.forEach(([, choose], at) => (buttons[at].onclick = choose));
}

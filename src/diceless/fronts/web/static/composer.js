// The composer: posts, whispers and notes, and the command box with its completions.

import { complain, send } from "./commands.js";
import { $, address, ask, keep, kept, newKey } from "./server.js";
import { goToNewest } from "./story.js";

const form = $("#composer");
const list = $("#completions");
const box = form.elements.text;
const HINTS = {
  say: "What happens next?",
  ooc: "Talk out of character",
  whisper: "Only they will see it",
  note: "Only you will see it",
  command: "Type a command, such as help",
};
const draft = { verb: form.elements.verb.value, actor: "", to: "", text: "", key: newKey(), ...kept("composer") };
let completing;

// A line that starts with a slash is a command, so "/whisper …" is never posted by mistake.
const isCommand = () => draft.verb === "command" || /^\s*\//.test(draft.text);
const line = () => draft.text.replace(/^\s*\//, "");

/** A choice that is no longer offered becomes the blank one, never its neighbour. */
function show() {
  for (const select of form.querySelectorAll("select")) {
    select.value = draft[select.name];
    select.selectedIndex = Math.max(select.selectedIndex, 0);
    draft[select.name] = select.value;
  }
  if (box.value !== draft.text) box.value = draft.text;
  form.dataset.verb = isCommand() ? "command" : draft.verb;
  form.elements.to.required = form.dataset.verb === "whisper";
  box.placeholder = HINTS[draft.verb];
  box.spellcheck = !isCommand();
}

function change(changes) {
  keep("composer", Object.assign(draft, changes, { key: newKey() }));
  show();
  complete();
}

async function complete() {
  const mine = (completing = isCommand() && draft.text && ask(address("/complete"), { line: line() }).catch(() => []));
  const offered = (await mine) || [];
  if (mine !== completing) return;
  list.hidden = !offered.length;
  list.replaceChildren(...offered.map(completion));
}

function hideCompletions() {
  list.hidden = true;
  box.focus();
}

function completion({ text, help, line }) {
  const made = (name, properties) => Object.assign(document.createElement(name), properties);
  const [item, button] = [made("li"), made("button", { type: "button", textContent: text })];
  button.append(made("small", { textContent: help }));
  button.addEventListener("click", () => {
    change({ text: `${draft.verb === "command" ? "" : "/"}${line} ` });
    box.focus();
  });
  item.append(button);
  return item;
}

form.addEventListener("input", ({ target }) => change({ [target.name]: target.value }));

form.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const buttons = list.hidden ? [] : [...list.querySelectorAll("button")];
  const sends = event.ctrlKey || event.metaKey || (!event.shiftKey && matchMedia("(pointer: fine)").matches);
  if (key === "Enter" && target === box && sends && !event.isComposing) form.requestSubmit();
  else if (!buttons.length || target.matches("select")) return;
  else if (key === "Escape") hideCompletions();
  else if (key === "Tab" && target === box && !event.shiftKey) buttons[0].click();
  else if (key === "ArrowDown") (buttons[buttons.indexOf(target) + 1] ?? box).focus();
  else if (key === "ArrowUp") (target === box ? buttons.at(-1) : (buttons[buttons.indexOf(target) - 1] ?? box)).focus();
  else return;
  event.preventDefault();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { verb, actor, to, text, key } = draft;
  if (form.ariaBusy || !text.trim()) return;
  form.ariaBusy = "true";
  const values = { text, ...{ say: { actor }, whisper: { to } }[verb] };
  const answer = await send(isCommand() ? { line: line(), key } : { verb, values, key });
  form.ariaBusy = null;
  if (answer.lost) return complain(answer.said);
  // Whatever was typed while it was on its way stays.
  change(answer.ok && draft.text.startsWith(text) ? { text: draft.text.slice(text.length) } : {});
  if (!answer.ok) return complain(answer.said);
  $('[name="filter"]').checked = true;
  goToNewest();
});

document.addEventListener("redrawn", show);
show();

// The composer: posts, whispers and notes, and the command box with its completions. Each thread has its own draft.

import { $, make, on, set, whileBusy } from "../../dom.js";
import { ifArrived, showError, sendDraft, showReply } from "../commands.js";
import { question, showAsking } from "../company/asking.js";
import { typed } from "../company/presence.js";
import { address, request, store, stored } from "../server.js";
import { goToNewest } from "../story/story.js";
import { afterMoving, followSeat, goTo, homeOf, showDrafts, shownThread, standHere } from "../story/threads.js";
import { tabDraft } from "./drafts.js";
import { aimedAt, placeOf, places } from "./places.js";
import { named, preview, review, showReaders } from "./readers.js";

const form = $("#composer");
const list = $("#completions");
const box = form.elements.text;
const HINTS = {
  say: "What happens next?",
  ooc: "Talk out of character",
  whisper: "Choose whom to whisper to",
  note: "Only you will see it",
  command: "Type a command, such as help",
};
const [left, storeDraft] = tabDraft("composer");
const { waiting = [], ...resumed } = left ?? {}; // The drafts that are not in the box, the latest last.
const shownPlace = () => placeOf(shownThread());
const threadOf = ({ place }) => homeOf(place.thread);
// `place` is where it was begun, and where a post goes. For anything else the server names the `readers`.
let draft = { verb: form.elements.verb.value, actor: "", voicing: "", to: "", text: "", place: shownPlace(), ...stored("voice"), ...resumed };
let completing, pause, checked;
let checking = Promise.resolve();

// A line that starts with a slash is a command, so "/whisper …" is never posted by mistake.
const isCommand = () => draft.verb === "command" || /^\s*\//.test(draft.text);
const isPost = () => !isCommand() && ["say", "ooc"].includes(draft.verb);
const line = () => draft.text.replace(/^\s*\//, "");
const asHidden = () => "hidden" in form.elements.actor.selectedOptions[0].dataset;
const asPasserBy = () => draft.actor === " passer-by";

function command() {
  const { verb, actor, to, text, place } = draft;
  if (isCommand()) return { line: line() };
  const whom = verb === "say" && question(draft);
  return { verb: whom ? "ask" : verb, values: { text, ...whom, ...{ say: asPasserBy() ? { voicing: draft.voicing } : { actor }, whisper: { to } }[verb], ...(isPost() && aimedAt(place)) } };
}

function save() {
  storeDraft(draft.text || waiting.length ? { ...draft, waiting } : null);
  store("voice", { verb: draft.verb, actor: draft.actor, voicing: draft.voicing, to: draft.to });
  showDrafts(waiting.map(threadOf));
}

/** Puts the shown thread's draft in the box. One from a scene that has ended waits at the open table. */
function takeThreadsDraft() {
  const moved = threadOf(draft) !== shownThread();
  const at = waiting.findLastIndex((each) => threadOf(each) === shownThread());
  if (!moved && (draft.text || at < 0)) return;
  const verb = draft.verb === "whisper" && shownThread() ? "say" : draft.verb; // Its listener may be outside the scene.
  const [next = { verb, actor: "", voicing: "", to: draft.to, text: "" }] = at < 0 ? [] : waiting.splice(at, 1);
  if (draft.text) waiting.push(draft);
  [draft, checked] = [next, null];
  change({});
}

function choose(changes) {
  change(changes);
  box.focus();
}

function pick(place) {
  draft.place = place;
  goTo(place.thread);
  choose({ place });
}

/** Gives the composer's name for the one listener of a whisper, if it has just one. */
function listenerOf({ verb, values } = {}) {
  const [name, ...others] = verb === "whisper" ? [values.to].flat() : [];
  return others.length ? "" : ([...form.elements.to.options].find(({ value }) => [value, `@${value}`].includes(name))?.value ?? "");
}

/** Makes a post or a whisper of words from a form. If neither has their readers, it is held until the writer chooses. */
export function postWords(text, readers) {
  const same = places().find(({ key }) => key === readers?.key);
  if (same) goTo(same.thread);
  showReply(draft.text && "What was in the box will come back once this is sent.");
  if (draft.text) waiting.push(draft);
  const place = same ?? { ...shownPlace(), key: readers?.key, text: readers ? named(readers) : "a form", fromForm: true };
  const to = listenerOf(readers?.command ?? undefined);
  const whisper = to && { verb: "whisper", readers: { ...readers, command: null } };
  [draft, checked] = [{ verb: "say", actor: "", voicing: "", to, text, place, ...whisper }, null];
  choose({});
}

function showAudience() {
  const target = $(".readers", form);
  const asNote = ["To you alone, as a note", () => choose({ verb: "note", text: line() })];
  if (!isPost()) {
    const accept = () => choose({ readers: { ...draft.held, command: command() }, held: null });
    const shown = draft.verb === "whisper" && !draft.to && !isCommand() ? {} : draft;
    return showReaders(target, shown, { choices: shown.held ? [asNote, [`To ${named(draft.held)}`, accept]] : [] });
  }
  const { place } = draft;
  const held = placeOf(place.thread ?? 0)?.key !== place.key || draft.refused === place.key;
  const reveals = draft.verb === "say" && asHidden() ? `This reveals the hidden ${draft.actor} to them.` : "";
  const choices = held ? [asNote, ...places().map((each) => [`To ${each.text}`, () => pick(each)])] : [];
  showReaders(target, { readers: place, held }, { reveals, choices });
}

function hint() {
  if (draft.verb === "whisper" && draft.to) return `Whisper to ${draft.to}`;
  const { scene } = shownPlace();
  return isPost() && places().length > 1 ? `${draft.verb === "say" ? "Write" : "Talk"} ${scene ? `in ${scene}` : "at the open table"}` : HINTS[draft.verb];
}

/** Shows the draft. A choice that is no longer offered falls back to the first, never to its neighbour. */
function show() {
  for (const select of form.querySelectorAll("select")) {
    set(select, { value: draft[select.name] });
    if (select.selectedIndex < 0) select.selectedIndex = 0;
    draft[select.name] = select.value;
  }
  set(box, { value: draft.text, placeholder: hint(), spellcheck: !isCommand() });
  if (draft.text) form.classList.remove("idle");
  set(form.dataset, { verb: isCommand() ? "command" : draft.verb });
  const voices = form.dataset.verb === "say" && asPasserBy();
  set(form.elements.voicing, { required: voices, hidden: !voices, value: draft.voicing });
  set(form.elements.to, { required: form.dataset.verb === "whisper" });
  if (!draft.text) draft.place = shownPlace();
  showAsking(draft, form.dataset.verb === "say", change);
  showAudience();
}

/** Asks who would read a whisper, a note or a command. */
function check() {
  const step = async () => {
    await afterMoving();
    if (isPost()) return;
    const [asked, mine, before] = [command(), draft, draft.readers];
    const now = (await preview(asked)).readers;
    const found = await review(draft.text ? draft : {}, asked, now, true);
    if (draft !== mine || draft.readers !== before) return step();
    Object.assign(draft, found);
    checked = JSON.stringify(asked);
    save();
    showAudience();
  };
  const done = checking.then(step);
  checking = done.catch(() => {});
  return done;
}

function checkSoon() {
  clearTimeout(pause);
  pause = setTimeout(() => check().catch(() => {}), 150);
}

function change(changes) {
  const [wasPost, begunFor] = [isPost(), draft.text ? draft.place : places().find(({ here }) => here)];
  Object.assign(draft, changes);
  if ("place" in changes || !draft.text) delete draft.refused;
  if (!draft.text) delete draft.unanswered;
  // Choosing a kind of post or a listener chooses the readers. Making a command of a post does not: it may still post.
  if (wasPost && isCommand()) Object.assign(draft, { readers: { ...begunFor, command: { line: "say" } }, held: null });
  else if ("verb" in changes || "to" in changes) Object.assign(draft, { readers: null, held: null });
  show();
  save();
  checkSoon();
  complete();
}

/** Changes a draft that was being sent. Its thread may have been left meanwhile. */
function changeSent(sent, changes) {
  if (sent === draft) return change(changes);
  Object.assign(sent, changes);
  if (!sent.text && waiting.includes(sent)) waiting.splice(waiting.indexOf(sent), 1);
  save();
}

/** Takes words that have arrived out of their draft, and leaves whatever was typed after them. */
function drop(sent, text) {
  const actor = sent === draft && asHidden() ? "" : sent.actor;
  changeSent(sent, { actor, asks: undefined, text: sent.text.startsWith(text) ? sent.text.slice(text.length) : sent.text });
  takeThreadsDraft();
}

/** Spells out all that a draft says besides its words. */
const choicesOf = ({ verb, actor, voicing, to, asks, place }) => JSON.stringify([verb, actor, voicing, to, asks, place.key]);

/** Any of the `tries` may be the one that arrived, so only words that all of them held are taken out of the draft. */
function keepChanges(sent, tries) {
  const sure = tries.find((words) => tries.every((each) => each.startsWith(words)));
  const choices = choicesOf(sent);
  if (sure?.startsWith(choices)) drop(sent, sure.slice(choices.length));
  showReply(`What you sent before had arrived after all, as it stood then.${sent.text ? " Your changes since were not sent, and are still in the box." : ""}`);
}

async function post() {
  const [sent, { unanswered }] = [draft, draft];
  if (!isPost()) await standHere();
  if (!isPost() && checked !== JSON.stringify(command())) await check();
  if (sent !== draft || sent.unanswered !== unanswered) return;
  if ($(".held", form) && !draft.unanswered) return $(".held", form).focus();
  const { text, place } = draft;
  const posting = isPost();
  const answer = await sendDraft({ ...command(), readers: (posting ? place : draft.readers)?.key }, choicesOf(sent) + text, sent, save);
  if (answer.earlier) return keepChanges(sent, answer.earlier);
  if (answer.held) changeSent(sent, posting ? { refused: place.key } : { held: answer.held });
  if (!answer.ok) return $(".held", form) && !answer.lost ? $(".held", form).focus() : showError(answer.said);
  const stayed = sent === draft;
  drop(sent, text);
  $('[name="filter"]').checked = true;
  if (stayed) goToNewest();
}

async function complete() {
  const mine = (completing = isCommand() && draft.text && request(address("/complete"), { line: line() }).catch(() => []));
  const offered = (await mine) || [];
  if (mine !== completing) return;
  set(list, { hidden: !offered.length });
  list.replaceChildren(...offered.map(completion));
}

function hideCompletions() {
  list.hidden = true;
  box.focus();
}

function completion({ text, help, line }) {
  const onclick = () => choose({ text: `${draft.verb === "command" ? "" : "/"}${line} ` });
  return make("li", {}, make("button", { type: "button", textContent: text, onclick }, make("small", { textContent: help })));
}

// On a phone an idle composer is one line. It gives the room back to a new move, but never on losing the focus, since
// the card would then shift under a press.
box.addEventListener("focus", () => form.classList.remove("idle"));
on("awaited", () => draft.text || $(":focus-visible", form) || form.classList.add("idle"));

form.addEventListener("input", ({ target }) => {
  change({ [target.name]: target.value });
  if (target === box && isPost() && draft.text.trim() && !$(".held", form)) typed(draft.place.key);
});
form.addEventListener("change", ({ target }) => target.name === "actor" && asPasserBy() && form.elements.voicing.select());

form.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const buttons = list.hidden ? [] : [...list.querySelectorAll("button")];
  const sends = event.ctrlKey || event.metaKey || (!event.shiftKey && matchMedia("(pointer: fine)").matches);
  if (key === "Enter" && target === box && sends) form.requestSubmit();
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
  if (draft.text.trim()) await whileBusy(form, post);
  followSeat();
});

// A question's card leads here. If the box holds words of another kind, they stay, and the button opens its form.
$("#card").addEventListener("click", (event) => {
  const { verb, values } = JSON.parse(event.target.closest("[data-question] [data-offer]")?.dataset.offer ?? "{}");
  const place = verb === "say" && places().find(({ scene }) => scene === (values.scene ?? ""));
  if (!place) return;
  goTo(place.thread);
  if (draft.text && form.dataset.verb !== "say") return;
  event.stopPropagation();
  choose({ verb });
});

function refresh() {
  takeThreadsDraft();
  show();
  showDrafts(waiting.map(threadOf));
  checkSoon();
}

on("thread", takeThreadsDraft);
on("redrawn", refresh);
on("redrawn unanswered thread", () => {
  const sent = draft;
  ifArrived(sent, () => sent === draft && whileBusy(form, post)).catch(() => {});
});
refresh();
if (!draft.text && asHidden()) change({ actor: "" });

// The open form. It stands outside the redrawn regions. Its draft is stored under a key for what it is about.

import { $, on, onClick, onSubmit, painted, parse } from "../../dom.js";
import { clearReply, fillIn, ifArrived, sendDraft } from "../commands.js";
import { showLinked, unreachable } from "../dialog.js";
import { phone, showPane } from "../panes.js";
import { patch } from "../patch.js";
import { address, request, stored } from "../server.js";
import { standHere } from "../story/threads.js";
import { storeDraft, draftNames, formDrafts, tabDraft, withdraw } from "./drafts.js";
import { changed, controls, read, write } from "./fields.js";
import { copyPicked, showPicked } from "./pickers.js";
import { named, preview, review, settled, showReaders } from "./readers.js";
import { showUnsent, withWords } from "./unsent.js";

const WRITTEN = "textarea, input:not([type])";
const KEPT = " Close this to see; your words are kept.";
const holder = $("#form");
const [leftOpen, storeOpen] = tabDraft("open form");
// The offer, what the server drew for it, and the draft: `fields` holds what was changed, by name, and `prose` its texts.
let open;
let opener, pause, drawing, backButton;
let work = Promise.resolve();

const fields = () => controls(holder).filter((control) => control.name !== "~which");
const isDrafted = (draft) => Object.keys(draft.fields).length > 0;
const makeRoom = (wanted) => [$("#dock"), $(".filters")].forEach((each) => each.classList.toggle("with-form", wanted));
const cast = () => [...document.querySelectorAll("#side .sheet")].map((each) => each.dataset.key).join("\n");
const draftName = ({ drawn }) => `unsent ${drawn.key}`;

/** Runs the steps that ask the server one at a time, and drops them once another form is open. */
function queue(step) {
  const form = open;
  const done = work.then(() => form && form === open && step(form));
  work = done.catch(() => {});
  return done;
}

/** Gives the command as the form stands. Controls whose names start with ~ are not sent. */
function command() {
  const { offer, drawn, draft } = open;
  const named = Object.entries(read(fields())).filter(([name]) => !name.startsWith("~"));
  const values = { ...drawn.fixed, ...Object.fromEntries(named) };
  return { verb: offer.verb, values, started: { ...drawn.started, ...draft.replaces }, order: offer.order, step: offer.step };
}

function save(form = open) {
  if (isDrafted(form.draft)) storeDraft(draftName(form), form.draft);
  if (form === open) storeOpen({ offer: form.offer, draft: form.draft, name: draftName(form), lapsed: form.lapsed });
}

/** Puts what the form shows into its draft. Where a choice can change the defaults, an answer is kept even if it is the default. */
function record(target) {
  const { draft, drawn } = open;
  const [all, was] = [fields(), isDrafted(draft)];
  const given = read(all);
  const deciding = all.filter((each) => each.closest("[data-redraws]"));
  for (const name of Object.keys(given)) {
    const differs = all.some((each) => each.name === name && changed(each));
    if (differs || (deciding.length && name === target?.name)) draft.fields[name] = given[name];
    else if (!deciding.length) delete draft.fields[name];
  }
  // What each changed field held when it was first changed, by which the server notices another's change. Lists are merged.
  const held = Object.entries({ ...drawn.started, ...draft.replaces });
  draft.replaces = Object.fromEntries(held.filter(([name, value]) => name in draft.fields && !Array.isArray(value)));
  const texts = all.filter((each) => each.matches("textarea") && draft.fields[each.name]);
  Object.assign(draft, { deciding: read(deciding), started: drawn.started, prose: texts.length ? read(texts) : null });
  if (target) draft.unchecked = command();
  if (was && !isDrafted(draft)) storeDraft(draftName(open), null);
  save();
}

function markFills() {
  for (const fill of holder.querySelectorAll("[data-fill]")) {
    fill.ariaPressed = $("input", fill.closest(".field")).value === fill.dataset.fill;
  }
  showPicked(holder);
}

function showAudience() {
  const { draft, reveals, unsettled } = open;
  const line = $(".readers", holder);
  function accept() {
    Object.assign(draft, { readers: { ...draft.held, command: command() }, held: null });
    save();
    showAudience();
    $(".finish button", holder).focus();
  }
  const readers = (!draft.held && unsettled) || draft.readers;
  const but = $("[data-but]", holder)?.dataset.but;
  if (line) showReaders(line, { readers, held: draft.held }, { reveals, but, choices: draft.held ? [[`To ${named(draft.held)}`, accept]] : [] });
}

/** Draws the part of the form that shows what has been filled in, such as a card. */
async function follow(form, values) {
  const drawn = await fetchForm(form.offer, values);
  if (form !== open) return;
  const part = $("[data-follows]", holder);
  const height = part.offsetHeight;
  patch(part, $("[data-follows]", parse(drawn.form)) ?? parse(""));
  const uncover = () => part.offsetHeight > height && $(".fields :focus", holder)?.scrollIntoView({ block: "nearest" });
  fillIn().then(uncover);
  uncover();
}

/** Asks what the form would do now, and who would see it. */
async function check(form, byWriter) {
  const [output, line, asked] = [$(".finish output", holder), $(".readers", holder), command()];
  if (!output && !line) return;
  const [answer] = await Promise.all([preview({ ...asked, prompt: form.offer.prompt }), $("[data-follows]", holder) && follow(form, asked.values)]);
  if (answer.erased) {
    Object.assign(form, { lapsed: true, warning: answer.said });
    return form === open && alertWith(form.warning);
  }
  // Prose that was written for a few never passes to everyone unasked. It keeps those readers while others are unsettled.
  const widens = form.draft.prose && form.draft.readers && answer.readers.key === "all";
  form.unsettled = !settled(answer.readers) && answer.readers;
  if (line && !(widens && form.unsettled)) {
    const readers = await review(isDrafted(form.draft) ? form.draft : {}, asked, answer.readers, byWriter && !widens);
    if (form !== open) return;
    Object.assign(form.draft, readers);
    if (JSON.stringify(form.draft.unchecked) === JSON.stringify(asked)) delete form.draft.unchecked;
    Object.assign(form, { reveals: answer.reveals, checked: JSON.stringify(asked) });
    save();
  }
  if (form !== open) return;
  showAudience();
  form.lapsed ||= answer.stale;
  const warning = answer.stale && !form.draft.unanswered ? `The table has moved on since you opened this.${KEPT}` : "";
  if (warning !== form.warning) alertWith((form.warning = warning));
  if (!output || $(':is(select, [type="radio"], [type="number"], [data-first] *):invalid', holder)) return;
  output.textContent = answer.said;
  output.classList.toggle("ok", answer.ok);
}

/** Gives the empty fields for which another draft has words. */
const boxesFor = ({ prose }) => fields().filter((each) => each.matches(WRITTEN) && !each.value && prose?.[each.name]);

/** Copies another draft's words, each to the field of the same name. They keep the readers that they were written for. */
function takeWords({ draft }, other) {
  const boxes = boxesFor(other);
  for (const box of boxes) {
    box.value = other.prose[box.name];
    box.closest("details")?.setAttribute("open", "");
  }
  Object.assign(draft, { taken: read(boxes) }, other.readers && { readers: { ...other.readers, command: null } });
  for (const box of boxes) box.dispatchEvent(new Event("input", { bubbles: true }));
  boxes[0]?.focus();
}

/** Gives the drafts that other forms have left for this one's conflict, as if written in this one's first box. */
function forSameConflict({ draft }) {
  const box = fields().find((each) => each.matches("textarea"));
  const others = box && draft.conflict ? withWords().map(stored).filter((each) => each.conflict === draft.conflict) : [];
  return others.map((each) => (boxesFor(each).length ? each : { ...each, prose: { [box.name]: Object.values(each.prose)[0] } }));
}

/** Says that a draft is back, or else offers the words that were left for this conflict, or in a form like this one. */
function showDrafted(form) {
  const line = $(".drafted", holder);
  const other = [...forSameConflict(form), ...formDrafts(form.offer.verb).map(stored)].find((each) => boxesFor(each).length);
  const offer = (text, label, onclick) => {
    line.hidden = false;
    $("span", line).textContent = text;
    Object.assign($("button", line), { textContent: label, onclick });
  };
  if (isDrafted(form.draft)) {
    offer("Your unsent draft is back.", "Start again", () => {
      form.draft.fields = {}; // Or a check that is under way would store it again.
      storeDraft(draftName(form), null);
      draw(form.offer).then(focusFirst);
    });
  } else if (other) {
    const words = boxesFor(other).map(({ name }) => other.prose[name]).join(" / ");
    offer(`Unsent: “${words.replace(/^(.{60}).+/su, "$1…")}”`, "Use them here", () => queue(() => takeWords(form, other)));
  }
}

const fetchForm = (offer, chosen) => request(address("/form"), { ...offer, chosen });
const chosenIn = (draft) => Object.fromEntries(Object.entries(draft.fields).filter(([name]) => name in draft.deciding));

async function draw(offer, resumed) {
  const [mine, drawnFor] = [(drawing = {}), cast()];
  let drawn = await fetchForm(offer);
  const draft = resumed ?? stored(draftName({ drawn })) ?? { fields: {}, deciding: {}, conflict: drawn.fixed.conflict };
  if (isDrafted(draft)) draft.fields = { ...draft.deciding, ...draft.fields }; // The defaults may be others by now.
  if (Object.keys(chosenIn(draft)).length) drawn = await fetchForm(offer, chosenIn(draft));
  const html = parse(drawn.form);
  const helper = $("[data-script]", html);
  const script = helper && (await import(helper.dataset.script));
  if (mine !== drawing) return;
  holder.replaceChildren(html);
  makeRoom(true);
  offer.prompt ??= drawn.prompt; // Undo's form stays with the action that was newest when it opened.
  open = { offer, drawn, draft, cast: drawnFor, warning: "" };
  write(fields(), draft.fields, draft.started);
  script?.default(helper);
  markFills();
  showDrafted(open);
  showAudience();
  save();
  queue(resume).catch(() => {});
  finishIfArrived();
}

/** Checks a reopened draft's readers. A change made just before it was closed still counts as the writer's own. */
async function resume(form) {
  await painted();
  if (form !== open) return;
  const { draft } = form;
  const last = draft.unchecked;
  if (last && $(".readers", holder)) {
    const { readers: now, erased } = await preview(last);
    if (!erased) Object.assign(draft, await review(draft, last, now, !(draft.prose && now.key === "all")));
    if (draft.unchecked === last) delete draft.unchecked;
  }
  if (form === open) await check(form, Boolean(draft.unchecked));
}

/** Draws the fields again, in place: the present values may have changed, and with `anyway`, what there is to choose. */
async function redraw(form, anyway) {
  const chosen = chosenIn(form.draft);
  const drawn = await fetchForm(form.offer, chosen);
  if (JSON.stringify(chosen) !== JSON.stringify(chosenIn(form.draft))) return; // It would undo a newer choice, whose redraw is next.
  const same = JSON.stringify(drawn.started) === JSON.stringify(form.drawn.started);
  const gone = !same && !Object.keys(drawn.started).length; // What it is about has ended, so the fields would only be emptied.
  if (form !== open || drawn.key !== form.drawn.key || gone || (same && !anyway)) return;
  if ($("[data-script]", holder)) return draw(form.offer, form.draft);
  const { name, value } = document.activeElement;
  patch($(".fields", holder), parse(drawn.form).querySelector(".fields"));
  write(fields(), form.draft.fields, form.draft.started);
  if (document.activeElement === document.body) controls(holder).find((each) => each.name === name && each.value === value)?.focus();
  form.drawn = drawn;
  record();
  markFills();
}

/** Makes the choices that are shown the writer's own, since the defaults may be others when the form is next drawn. */
function keepChoices(draft) {
  draft.deciding = read(fields().filter((each) => each.closest("[data-redraws]")));
  draft.fields = { ...draft.deciding, ...draft.fields };
}

/** A phone's keyboard covers the form, so there it comes up only if the form starts with something to write. */
function focusFirst() {
  const shown = controls(holder).filter((each) => each.checkVisibility());
  const typed = shown.find((each) => each.matches(`${WRITTEN}, [type="number"]`));
  const wanted = matchMedia("(pointer: fine)").matches || (typed === shown[0] && !typed?.value);
  ((wanted && typed) || $("h2", holder))?.focus({ preventScroll: true });
}

export async function openForm(offer, button) {
  await standHere();
  await draw(offer);
  opener = button;
  clearReply();
  showPane("middle");
  focusFirst();
  // Android's Back button closes the form, as it does a dialog.
  backButton?.destroy();
  if (phone.matches && window.CloseWatcher) backButton = Object.assign(new CloseWatcher(), { onclose: dismiss });
}

function close() {
  backButton?.destroy();
  storeOpen((open = drawing = null));
  makeRoom(false);
  (opener?.checkVisibility() ? opener : $("#dock")).focus();
  holder.replaceChildren(); // Removing it while it has the focus would lay the page out once more.
}

/** Closes the form. If it was opened from a `data-back` part of a page, that page comes back in place of the reply. */
function leave() {
  const back = open?.offer.back;
  close();
  if (back) showLinked(back).then(clearReply, unreachable);
}

/** The words of a form that has lapsed stay in view. */
function dismiss() {
  if (!open?.lapsed) return leave();
  showUnsent([draftName(open)]);
  close();
}

/** Opens the form that the tab had open. If it has lapsed, only its words are shown. */
async function reopen({ offer, draft, name, lapsed }) {
  const gone = !draft.unanswered && (lapsed || (offer.prompt && (await preview(offer)).stale));
  if (drawing !== undefined) return; // Another has been opened meanwhile.
  if (!gone) return draw(offer, draft);
  storeOpen(null);
  showUnsent([name]);
}

function alertWith(text) {
  Object.assign($('form > [role="alert"]', holder), { hidden: !text, textContent: text });
}

async function submit(form) {
  const { draft } = form;
  if (!$("form", holder).reportValidity()) return;
  if ($(".readers", holder) && form.checked !== JSON.stringify(command())) await check(form, true);
  if (form !== open) return;
  if (draft.held && !draft.unanswered) return $(".held", holder).focus();
  await deliver(form);
}

async function deliver(form) {
  const { offer, draft } = form;
  const sent = { ...command(), prompt: offer.prompt, readers: draft.readers?.key };
  const answer = await sendDraft(sent, "", draft, () => save(form));
  if (answer.ok) {
    storeDraft(draftName(form), null);
    withdraw(draft.taken);
  }
  if (form !== open) return;
  if (answer.ok) return leave();
  if (answer.stale) [offer.prompt, form.warning, form.lapsed] = [form.drawn.prompt, "", true]; // The player now knows, so allow a second try, but for Undo.
  if (answer.held) draft.held = answer.held;
  if (answer.now) draft.replaces = { ...draft.replaces, ...answer.now };
  save();
  showAudience();
  if (answer.earlier) alertWith("This had already arrived, before your last change. That change was not sent, and is kept here.");
  else alertWith(answer.held ? "" : answer.said + (answer.stale ? KEPT : ""));
  if (answer.held) $(".held", holder)?.focus();
}

function finishIfArrived() {
  if (open?.draft.unanswered) queue((form) => ifArrived(form.draft, () => form === open && deliver(form))).catch(() => {});
}

holder.addEventListener("input", async ({ target }) => {
  if (target.name === "~which") {
    await draw({ ...open.offer, picks: JSON.parse(target.value || "{}") });
    return $('input[name="~which"]:checked, select[name="~which"]', holder)?.focus();
  }
  alertWith(open.warning);
  copyPicked(target);
  record(target);
  markFills();
  if ($(".drafted button", holder).textContent !== "Start again") $(".drafted", holder).hidden = true;
  if (target.closest("[data-redraws]")) queue((form) => redraw(form, true));
  clearTimeout(pause);
  pause = setTimeout(() => queue((form) => check(form, true)).catch(() => {}), target.matches(WRITTEN) ? 150 : 0);
});

onClick(".dismiss", dismiss, holder);
onClick("[data-fill]", (fill) => {
  const input = $("input", fill.closest(".field"));
  input.value = fill.dataset.fill;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}, holder);

holder.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.stopPropagation(); // It would close the reply too.
    dismiss();
  }
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form", holder).requestSubmit();
});

onSubmit(holder, () => {
  const { unanswered } = open.draft; // If that turns out to have arrived while this press waits, the press is spent.
  return queue((form) => form.draft.unanswered === unanswered && submit(form)).catch((error) => open && alertWith(error.message));
});

on("redrawn", () => {
  if (!open || open.refreshing) return;
  open.refreshing = true;
  queue(async (form) => {
    form.refreshing = false;
    const now = cast();
    const recast = now !== form.cast && !form.lapsed && !$("[data-script]", holder); // A builder would lose the focus.
    if (recast) keepChoices(form.draft);
    if (recast || Object.keys(form.drawn.started).length) await redraw(form, recast);
    form.cast = now;
    if (form === open) await check(form, true);
  }).catch(() => {});
});

on("redrawn unanswered", finishIfArrived);

$("#menu").addEventListener("beforetoggle", () => ($("#show-unsent").hidden = !withWords().length));
$("#show-unsent").addEventListener("click", () => {
  showUnsent(withWords());
  if (open) close();
});

if (leftOpen) reopen(leftOpen).catch(() => {});
if (stored("form") || draftNames("draft ").length) import("./old_drafts.js").then(({ takeOver }) => takeOver(draw, fields)).catch(() => {});

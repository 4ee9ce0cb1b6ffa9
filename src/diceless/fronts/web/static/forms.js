// The open form. It stands outside the redrawn regions, and all that is typed in it is kept until it has been accepted.

import { clearReply, send, showMiddle } from "./commands.js";
import { $, address, ask, keep, kept, newKey } from "./server.js";

// What a form keeps once it is closed unsent: the writing, and not such choices as a spend.
const PROSE = 'textarea, [name^="~"]:not([name="~way"]), [data-script] *';
const holder = $("#form");
let open; // The offer, with the key under which it will be sent.
let opener, previewing, pause;

const controls = () => [...holder.querySelectorAll("[name]")];
const ticks = (control) => control.type === "radio" || control.type === "checkbox";
const draftName = () => `draft ${open.verb} ${open.values?.entry ?? ""}`;

/** A name that starts with ~ is only the form's own. Checkboxes and hidden fields make lists. */
function values() {
  const given = {};
  for (const control of controls()) {
    const { name, value, type, checked } = control;
    if (name.startsWith("~")) continue;
    const picked = checked || !ticks(control) ? value : null;
    if ("flag" in control.dataset) given[name] = checked;
    else if (type === "checkbox" || type === "hidden") given[name] = [...(given[name] ?? []), picked].filter(Boolean);
    else if (picked !== null) given[name] = picked;
  }
  return { ...open.values, ...open.ways?.[$('[name="~way"]:checked', holder).value].values, ...given };
}

const slot = (control) => (ticks(control) ? `${control.name}=${control.value}` : control.name);

/** What a form came filled with is no draft: the next one may come with something else. */
function save(only = "[name]") {
  const touched = (control) => ticks(control) || control.value !== control.defaultValue;
  const saved = controls().filter((control) => control.matches(only) && touched(control));
  keep(draftName(), Object.fromEntries(saved.map((each) => [slot(each), ticks(each) ? each.checked : each.value])));
}

function restore() {
  const draft = kept(draftName()) ?? {};
  for (const control of controls()) {
    const value = draft[slot(control)];
    if (value === undefined) continue;
    control[ticks(control) ? "checked" : "value"] = value;
    if (value && control.value && control.closest("details")) control.closest("details").open = true;
  }
}

function markFills() {
  for (const fill of holder.querySelectorAll("[data-fill]")) {
    fill.ariaPressed = $("input", fill.closest(".field")).value === fill.dataset.fill;
  }
}

async function preview() {
  const form = $("form[data-previews]", holder);
  if (!form || $(':is(select, [type="radio"], [type="number"], [data-first] *):invalid', form)) return;
  const mine = (previewing = ask(address("/preview"), { verb: open.verb, values: values() }));
  const answer = await mine.catch(() => null);
  if (!answer || mine !== previewing) return;
  $(".finish output", form).textContent = answer.said;
  $(".finish output", form).classList.toggle("ok", answer.ok);
}

async function draw(offer, text) {
  const { form } = await ask(address("/form"), offer);
  open = offer;
  keep("form", open);
  holder.innerHTML = form;
  if (text) $("textarea", holder).value = text;
  restore();
  markFills();
  const helper = $("[data-script]", holder);
  if (helper) (await import(`./${helper.dataset.script}.js`)).default(helper);
  preview();
}

export async function openForm(offer, button) {
  const entry = button.dataset.source;
  if (open) save(PROSE);
  await draw({ ...offer, key: newKey() }, entry && (await ask(address("/source", { entry }))).text);
  opener = button;
  clearReply();
  showMiddle();
  // A phone's keyboard covers the form, so there it comes up only if the form starts with something to write.
  const shown = controls().filter((each) => each.checkVisibility());
  const typed = shown.find((each) => each.matches('textarea, input:not([type]), [type="number"]'));
  const wanted = matchMedia("(pointer: fine)").matches || (typed === shown[0] && !typed?.value);
  ((wanted && typed) || $("h2", holder)).focus({ preventScroll: true });
}

/** The rest of the form depends on this choice. */
async function redraw({ name, value }) {
  save(PROSE);
  await draw({ ...open, values: { ...open.values, [name]: value }, ask: [...(open.ask ?? []), name] });
  $("[data-redraws] :is(input:checked, select)", holder).focus();
}

function close() {
  keep("form", (open = null));
  holder.replaceChildren();
  (opener?.checkVisibility() ? opener : $("#dock")).focus();
}

function dismiss() {
  if (open.values?.entry) keep(draftName(), null);
  else save(PROSE);
  close();
}

holder.addEventListener("input", ({ target }) => {
  keep("form", Object.assign(open, { key: newKey() }));
  if (target.closest("[data-redraws]")) return redraw(target);
  save();
  markFills();
  clearTimeout(pause);
  pause = setTimeout(preview, 150);
});

holder.addEventListener("click", ({ target }) => {
  const fill = target.closest("[data-fill]");
  if (target.closest(".dismiss")) dismiss();
  if (!fill) return;
  const input = $("input", fill.closest(".field"));
  input.value = fill.dataset.fill;
  input.dispatchEvent(new Event("input", { bubbles: true }));
});

holder.addEventListener("keydown", (event) => {
  if (event.key === "Escape") dismiss();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("form", holder).requestSubmit();
});

holder.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [form, sent, draft] = [event.target, open, draftName()];
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const answer = await send({ verb: sent.verb, values: values(), key: sent.key, prompt: sent.prompt });
  form.ariaBusy = null;
  if (answer.ok) keep(draft, null);
  if (sent !== open) return;
  if (answer.ok) return close();
  if (!answer.lost) open.key = newKey();
  if (answer.stale) delete open.prompt; // They have been told, so a second try is for the rules alone to judge.
  keep("form", open);
  const alert = $('[role="alert"]', form);
  alert.hidden = false;
  alert.textContent = answer.said + (answer.stale ? " Close this to see; your words are kept." : "");
});

if (kept("form")) draw(kept("form")).catch(() => {});

// Takes over the drafts that release 0.1.0 kept for its forms. It is loaded only if there are any.
// Each was stored as "draft VERB ENTRY", with a text by its control's name and a tick by "name=value".

import { store, stored } from "../server.js";
import { draftNames, storeDraft, withdraw } from "./drafts.js";
import { read, ticks } from "./fields.js";

/** They did not say what they were about, so their words are only offered, in the next empty form of that verb. */
function keepWords(name) {
  const verb = name.split(" ")[1];
  const texts = Object.entries(stored(name)).filter(([slot, value]) => value && typeof value === "string" && slot[0] !== "~");
  if (texts.length) storeDraft(`unsent ${JSON.stringify([verb, name])}`, { prose: Object.fromEntries(texts) });
  store(name, null);
}

function fill(control, draft) {
  const [property, value] = ticks(control) ? ["checked", draft[`${control.name}=${control.value}`]] : ["value", draft[control.name]];
  if (value === undefined || value === control[property] || control.type === "hidden") return;
  if (control.type === "radio" && !value) return;
  control[property] = value;
  if (control.closest("details")) control.closest("details").open = true;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Opens the form that was open, as it was filled in. `draw` draws an offer's form, and `fields` gives its controls. */
export async function takeOver(draw, fields) {
  const offer = stored("form");
  const name = offer && `draft ${offer.verb} ${offer.values?.entry ?? ""}`;
  const draft = (offer && stored(name)) ?? {};
  draftNames("draft ").forEach(keepWords);
  store("form", null);
  if (!offer) return;
  const { label, verb, values, ask, bare, ways } = offer;
  const way = ways?.find((_, at) => draft[`~way=${at}`]) ?? ways?.[0];
  await draw({ label, verb, values: { ...values, ...way?.values }, ask, bare });
  for (const control of fields()) fill(control, draft);
  withdraw(read(fields()));
}

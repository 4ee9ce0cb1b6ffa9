// Sharing, moving and deleting a page, ticking its checklists, and putting pins on its map.

import { $, onClick, onSubmit } from "../../dom.js";
import { UserError, address, newKey, request } from "../server.js";
import { finish, pane, place, placePins, refresh, replace, report } from "./pane.js";

const newPin = () => $("button.map-pin", pane);
const thePage = (title = place().title) => ({ screen: "page", title });

async function accepted(path, body) {
  const answer = await request(address(path), body);
  if (!answer.ok) throw new UserError(answer.said);
  return answer.said;
}

const run = (verb, values, more) => accepted("/do", { verb, values: { title: place().title, ...values }, ...more });

/** Each takes the values of the form with that `data-form`, and the form. */
const FORMS = {
  async share(values, form) {
    const [who, seats] = [values.get("who"), values.getAll("seats")];
    if (who === "me") return finish(thePage(), await run("unshare"));
    if (who === "some" && !seats.length) throw new UserError("Choose at least one person.");
    const chosen = { seats: who === "some" ? seats : [], editing: values.has("editable") ? "for-editing" : "read-only", and_folder: values.has("folder") };
    const key = (form.keys ??= {})[JSON.stringify(chosen)] ??= newKey(); // Trying again makes no second card.
    finish(thePage(), await run("share", { ...chosen, only_them: true }, { key }));
  },
  show: async () => finish(thePage(), await run("share")),
  async bio(values, { dataset }) {
    const said = await accepted("/do", { verb: "bio", values: { name: place().title, text: values.get("text"), version: Number(dataset.version) } });
    finish(thePage(), said);
  },
  async move(_, { elements }) {
    const changed = (field) => (field && field.value !== field.defaultValue ? field.value.trim() || "/" : "");
    const [to, folder] = [elements.to?.value.trim() && changed(elements.to), changed(elements.folder)];
    finish(thePage(to || undefined), to || folder ? await run("move-page", { to, folder }) : undefined);
  },
  delete: async () => finish({ screen: "list" }, await run("delete-page")),
  erase: async () => replace(place(), { note: await run("erase-versions") }),
  async restore(_, form) {
    const values = { version: Number(form.dataset.version), secret_part: form.dataset.part === "secret" };
    finish(thePage(), await run("restore-page", values, { readers: $("[data-readers]", form)?.dataset.readers }));
  },
  async pin(values) {
    const [title, { across, down }] = [values.get("page").trim(), newPin().dataset];
    const isNew = !(await request(address("/notebook/titles"), { text: title })).some((page) => page.whole);
    if (isNew) await run("write", { title, as_new: true });
    await run("map-pin", { title, map: place().title, place: [across, down] });
    await replace(place(), { note: `“${title}” is on the map.${isNew ? " It is a new, empty page, and yours alone so far." : ""}` });
  },
};

onSubmit(pane, async (form) => FORMS[form.dataset.form]?.(new FormData(form), form).catch(report));

async function press(button) {
  const { verb, values } = JSON.parse(button.dataset.command);
  button.closest("details")?.removeAttribute("open");
  await replace(place(), { note: await run(verb, values), top: pane.scrollTop });
}

function movePin(across, down) {
  const within = (percent) => Math.min(Math.max(percent, 0), 100).toFixed(1);
  Object.assign(newPin().dataset, { across: within(across), down: within(down) });
  newPin().ariaLabel = `The new pin, ${Math.round(within(across))}% across and ${Math.round(within(down))}% down`;
  placePins();
}

onClick("[data-command]", (button) => press(button).catch(report), pane);

onClick("[data-move-pin]", ({ dataset }) => {
  $('[name="page"]', pane).value = dataset.movePin;
  movePin(...dataset.at.split(" ").map(Number));
  newPin().focus();
});

onClick(".placing", (map, { clientX, clientY, detail }) => {
  if (!detail) return $('[name="page"]', pane).focus(); // Enter, on the pin.
  const { left, top, width, height } = map.getBoundingClientRect();
  movePin((100 * (clientX - left)) / width, (100 * (clientY - top)) / height);
});

pane.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!way || event.target !== newPin()) return;
  event.preventDefault();
  const [{ across, down }, step] = [newPin().dataset, event.shiftKey ? 10 : 1];
  movePin(Number(across) + way[0] * step, Number(down) + way[1] * step);
});

// Ticks go one at a time. Each names the version that it was made on, so a line that has moved is still the right one.
let ticking = Promise.resolve();

pane.addEventListener("change", ({ target: box }) => {
  if (!box.dataset.line) return;
  const { part, version } = box.closest("[data-part]").dataset;
  const tick = { title: place().title, part, version: Number(version), line: Number(box.dataset.line), done: box.checked };
  const mine = (ticking = ticking.then(async () => {
    await accepted("/notebook/tick", tick).catch(report);
    delete box.dataset.unsent;
    if (mine === ticking) await refresh().catch(report);
  }));
  box.ariaBusy = box.dataset.unsent = "true";
});

// Until its tick has been saved and drawn, a box's version is out of date.
pane.addEventListener("click", (event) => event.target.dataset.line && event.target.ariaBusy && event.preventDefault());

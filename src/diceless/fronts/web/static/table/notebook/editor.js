// The page editor. A draft holds each part that has been changed, with the version that it started from, so that the
// server can merge it with what others have saved since.

import { $, make, on, onSubmit, parse } from "../../dom.js";
import { attach } from "../../images/attach.js";
import { address, newKey, request, sending, stored } from "../server.js";
import { draftNames, storeDraft } from "../writing/drafts.js";
import { finish, go, pane, place, replace, report, say } from "./pane.js";
import { TOOLS, continueList } from "./typing.js";

const DRAFTS = "page ";
const draftName = ({ screen, title = "" }) => `${DRAFTS}${screen === "new" ? "new" : "edit"} ${title}`;

class Editor {
  constructor(form) {
    this.form = form;
    this.place = place();
    this.name = history.state?.draft ?? draftName(this.place);
    this.fields = [...form.querySelectorAll("textarea")];
    this.field = this.fields[0]; // The one that the toolbar acts on.
    this.bases = Object.fromEntries(this.parts().map(({ name, text, dataset }) => [name, { was: text, version: Number(dataset.version), digest: dataset.digest }]));
    this.readers = this.shownReaders();
    this.restore(stored(this.name));
    form.addEventListener("input", () => this.keep());
    form.addEventListener("beforeinput", (event) => this.fields.includes(event.target) && continueList(event));
    form.addEventListener("focusin", ({ target }) => this.fields.includes(target) && (this.field = target));
    form.addEventListener("mousedown", (event) => event.target.closest("[data-tool]") && event.preventDefault());
    form.addEventListener("click", ({ target }) => this.press(target.closest("button")?.dataset ?? {}));
    form.addEventListener("keydown", (event) => this.shortcut(event));
    onSubmit(form, () => this.saveLocked());
    (form.elements.title?.value === "" ? form.elements.title : matchMedia("(pointer: fine)").matches && this.field)?.focus?.({ preventScroll: true });
  }

  parts = () => this.fields.map((field) => ({ name: field.name, text: attach(field).value, dataset: field.dataset }));
  shownReaders = () => $("[data-readers]", this.form).dataset.readers;

  restore(draft) {
    if (!draft) return;
    for (const [name, value] of Object.entries(draft.naming)) if (this.form.elements[name]) this.form.elements[name].value = value;
    for (const field of this.fields.filter(({ name }) => draft.parts[name])) {
      const { text, ...base } = draft.parts[field.name];
      attach(field).value = text;
      this.bases[field.name] = base;
    }
    if (draft.place.screen === this.place.screen) Object.assign(this, { readers: draft.readers, unanswered: draft.unanswered });
    const gone = draft.place.screen === "edit" && this.place.screen === "new";
    say(gone ? "That page is no longer there. You can save your words as a new one." : "These are your unsaved changes.");
    this.keep();
  }

  edited() {
    const changed = this.parts().filter(({ name, text }) => text !== this.bases[name].was);
    return Object.fromEntries(changed.map(({ name, text }) => [name, { text, version: this.bases[name].version, digest: this.bases[name].digest }]));
  }

  naming() {
    const { title, folder } = this.form.elements;
    return title ? { title: title.value, folder: folder.value } : { title: this.place.title };
  }

  keep() {
    const { place, readers, unanswered } = this;
    const [parts, naming] = [this.edited(), this.naming()];
    const begun = Object.keys(parts).length || naming.title !== (place.title ?? "") || unanswered;
    $("[data-drafted]", this.form).hidden = !begun;
    try {
      storeDraft(this.name, begun ? { place, naming, parts, readers, unanswered } : null);
    } catch {
      say("This browser has no room to keep your draft, so save it before you leave.", "bad");
    }
  }

  press(dataset) {
    if (dataset.tool) TOOLS[dataset.tool](this.field);
    if ("previewing" in dataset) this.togglePreview().catch(report);
    if ("discard" in dataset) {
      storeDraft(this.name, null);
      $("[data-back]", this.form).click();
    }
  }

  shortcut(event) {
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
    const tool = this.fields.includes(event.target) && { b: "bold", i: "italic" }[event.key];
    if (tool) TOOLS[tool](this.field);
    else if (["Enter", "s"].includes(event.key)) this.form.requestSubmit();
    else return;
    event.preventDefault();
  }

  async togglePreview() {
    const button = $("[data-previewing]", this.form);
    const wanted = button.ariaPressed === "false";
    if (wanted) {
      const parts = Object.fromEntries(this.parts().map(({ name, text }) => [name, text]));
      const drawn = await request(address("/notebook/preview"), { title: this.naming().title, parts });
      for (const [part, html] of Object.entries(drawn)) $(`[data-preview="${part}"]`, this.form).replaceChildren(parse(html));
    }
    button.ariaPressed = String(wanted);
    this.form.classList.toggle("previewing", wanted);
  }

  /** Nothing can be typed during a save, since the editor closes after it. */
  async saveLocked() {
    const lock = (locked) => this.fields.forEach((field) => (field.readOnly = locked));
    lock(true);
    await this.save().catch(report).finally(() => lock(false));
  }

  /** Sends a save. If its answer is lost, it stays in the draft, to be sent again with its key. */
  async send(saving) {
    const again = saving === this.unanswered;
    this.unanswered = saving;
    this.keep();
    const answer = await sending(again, () => request(address("/notebook/save"), saving)).catch((error) => {
      if (error.refused || error.unsent) this.unanswered = null;
      this.keep();
      throw error;
    });
    this.unanswered = null;
    for (const [part, base] of Object.entries(answer.saved)) Object.assign(this.bases[part], base, { was: saving.parts[part]?.text ?? "" });
    if (answer.saved.text) this.place = { screen: "edit", title: saving.title };
    this.keep();
    return answer;
  }

  async save() {
    let answer = this.unanswered && (await this.send(this.unanswered));
    const [{ screen }, parts] = [this.place, this.edited()];
    if (screen !== "edit" || Object.keys(parts).length) {
      const naming = screen === "new" ? this.naming() : { title: this.place.title };
      answer = await this.send({ screen, ...naming, parts, readers: this.readers || null, key: newKey() });
    }
    if (answer?.held) {
      this.readers = answer.held.key;
      return say(`Not saved yet: this page is now seen by ${answer.held.text}. Press Save again if that is right.`, "bad");
    }
    if (answer && !answer.ok) return say(answer.said, "bad");
    storeDraft(this.name, null);
    const saved = { screen: "page", title: this.place.title };
    const cameFromIt = place().screen === "edit";
    await (cameFromIt ? finish(saved, answer?.said) : replace(saved, { note: answer?.said }));
  }

  /** Takes in that the page has changed while it is being edited. */
  outdated(screen) {
    const fresh = parse(screen.html);
    if (this.form.ariaBusy || place().screen === "new") return;
    if (screen.place.screen !== "edit") return this.gone(screen);
    $("[data-readers]", this.form).replaceWith($("[data-readers]", fresh));
    if (!Object.keys(this.edited()).length) this.readers = this.shownReaders();
    const behind = [...fresh.querySelectorAll("textarea")].some(({ name, dataset }) => dataset.digest !== this.bases[name]?.digest);
    if (behind && !$("[data-notice].bad", pane)) say("Someone has changed this page meanwhile. Saving keeps their changes as well as yours.");
  }

  gone(screen) {
    if (screen.place.screen === place().screen) return;
    if (!stored(this.name)) return replace({ screen: "page", title: this.place.title });
    openDraft(this.name, replace);
  }
}

/** Opens a draft in its page's editor, or in that of a new page if it can no longer be saved where it was begun. */
async function openDraft(name, step) {
  const { place: begun } = stored(name);
  await step(begun, { draft: name });
  if (!$("[data-editor]", pane)) await replace({ screen: "new", title: `${begun.title} (my draft)` }, { draft: name });
}

function listDrafts(holder) {
  const button = (name) => make("button", { textContent: `Unsaved: ${stored(name).naming.title || "a new page"}`, onclick: () => openDraft(name, go) });
  holder.replaceChildren(...draftNames(DRAFTS).map(button));
}

let editor;
on("notebook", () => {
  editor = $("[data-editor]", pane) && new Editor($("[data-editor]", pane));
  if ($("[data-drafts]", pane)) listDrafts($("[data-drafts]", pane));
});
on("outdated", (screen) => editor?.outdated(screen));

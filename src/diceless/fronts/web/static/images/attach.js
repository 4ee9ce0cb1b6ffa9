// Adding pictures to a textarea by paste, drop or a button. The box never shows their Markdown.
// By default it shows a numbered mark in the place of each, and `attach(box).value` is the Markdown.
// With `data-pictures="last"` they follow the text, in the box's own `value`. With "one" the box is hidden, and holds one.

import { intercept, make, set } from "../dom.js";

const SHOWN = /!\[((?:[^[\]\\\n]|\\.)*)\]\((\/images\/[\w.-]+)\)/g;
const ALONE = new RegExp(`^${SHOWN.source}$`);
const MARK = /⟦Picture (\d+)⟧/g;
const WAIT = "Nothing was sent, since a picture is still on its way. Send again once it is here.";
const ICON = '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M4 5h16v14H4zm0 11l5-5 4 4 2-2 5 5M15.5 9.5h.1"/></svg>';
const UNREACHABLE = "The picture could not be sent. Check the connection, and try again.";
const { content: uploadUrl, dataset: limits } = document.querySelector('meta[name="pictures"]');
const typed = () => Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value"); // What the box itself holds. field_sizing.js may wrap it.
const boxes = new WeakMap();

/** Gives a text with a mark for each picture, and adds their Markdown to a list. */
const marked = (text, list) => text.replace(SHOWN, (picture) => `⟦Picture ${list.push(picture)}⟧`);

/** Posts a file. The promise fails with a sentence for the player: `lost` if there is no answer, and "" if aborted. */
export function postFile(url, file, onprogress, lost, signal) {
  const request = new XMLHttpRequest(); // Unlike fetch, it reports how much has been sent.
  signal?.addEventListener("abort", () => request.abort());
  return new Promise((resolve, reject) => {
    request.open("POST", url);
    request.setRequestHeader("accept", "application/json");
    request.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total);
    request.onabort = () => reject("");
    request.onloadend = () => {
      if (request.status === 200) resolve(JSON.parse(request.responseText));
      else reject(request.getResponseHeader("content-type")?.startsWith("text/plain") ? request.responseText : lost);
    };
    request.send(file);
  });
}

/** Stores a picture, and gives its Markdown. */
export async function upload(file, progress, signal) {
  if (file.size > limits.most) throw `That file is larger than the limit of ${limits.most / 1e6} MB for a picture.`;
  const show = (share) => (share < 1 ? (progress.value = share) : progress.removeAttribute("value"));
  return (await postFile(uploadUrl, file, show, UNREACHABLE, signal)).markdown;
}

export const makeChooser = (multiple) => make("input", { type: "file", accept: "image/*,.heic,.heif", multiple, hidden: true });

class PictureBox {
  constructor(box) {
    const single = box.dataset.pictures === "one";
    const chooser = makeChooser(!single);
    const [list, sending, alert] = [make("ul", { className: "attached" }), make("ul", { className: "attached" }), make("p", { role: "alert" })];
    const button = make("button", { type: "button", className: single ? "add-picture" : "add-picture quiet", innerHTML: ICON, onclick: () => chooser.click() }, make("span", {}));
    const tray = make("div", { className: "picture-tray" }, list, sending, alert, chooser);
    Object.assign(this, { box, single, inline: !box.dataset.pictures, required: box.required, last: [], marked: [], list, sending, alert, button, tray, turn: Promise.resolve() });

    chooser.onchange = () => {
      this.add([...chooser.files]);
      chooser.value = "";
    };
    tray.oninput = (event) => event.stopPropagation(); // The form hears only of the text.
    box.addEventListener("input", () => this.draw());
    if (this.inline) this.carryPictures();
    else Object.defineProperty(box, "value", { get: () => this.value, set: (text) => (this.value = text) });
    this.value = typed().get.call(box);
  }

  get value() {
    return [this.unmarked(typed().get.call(this.box)), ...this.last].filter(Boolean).join("\n");
  }

  set value(text) {
    this.marked = [];
    const lines = (this.inline ? marked(text, this.marked) : text).split("\n");
    this.last = this.inline ? [] : lines.splice(lines.findLastIndex((line) => !ALONE.test(line)) + 1);
    if (typed().get.call(this.box) !== lines.join("\n")) typed().set.call(this.box, lines.join("\n"));
    this.draw();
  }

  unmarked = (text) => text.replace(MARK, (mark, number) => this.marked[number - 1] ?? mark);

  /** A mark means nothing in another box, so the clipboard gets its Markdown. */
  carryPictures() {
    const { box } = this;
    box.oncopy = box.oncut = (event) => {
      const selected = box.value.slice(box.selectionStart, box.selectionEnd);
      if (!selected.match(MARK)) return;
      event.preventDefault();
      event.clipboardData.setData("text/plain", this.unmarked(selected));
      if (event.type === "cut") document.execCommand("delete");
    };
    box.oninput = ({ inputType }) => inputType === "insertFromPaste" && box.value.match(SHOWN) && this.write("", this.cursor, this.cursor);
  }

  /** Where the cursor is in the Markdown. */
  get cursor() {
    const { value, selectionEnd } = this.box;
    const around = [...value.matchAll(MARK)].find(({ index, 0: mark }) => index < selectionEnd && selectionEnd < index + mark.length);
    return this.unmarked(value.slice(0, around ? around.index + around[0].length : selectionEnd)).length;
  }

  /** A redraw of the form may have taken these out. */
  place() {
    if (this.button.isConnected && this.tray.isConnected) return;
    this.box.after(this.button);
    (this.box.closest(".joined") ?? this.box).after(this.tray);
    this.draw();
  }

  get shown() {
    return [...this.value.matchAll(SHOWN)];
  }

  /** Replaces a part of the Markdown. Among marks, the cursor goes after it. */
  write(text, start, end) {
    const [before, after] = [this.value.slice(0, start) + text, this.value.slice(end)];
    this.value = before + after;
    const at = marked(before, []).length;
    if (this.inline && !this.tray.contains(document.activeElement)) this.box.setSelectionRange(at, at);
    this.box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  draw() {
    const { shown, list } = this;
    const label = this.single ? `Choose ${shown.length ? "another" : "a"} picture` : "Add a picture";
    if (this.button.title !== label) this.button.lastChild.textContent = this.button.title = label;
    const paths = shown.map((each) => each[2]);
    if (String(paths) !== list.dataset.paths) list.replaceChildren(...paths.map((path, at) => this.row(path, at)));
    list.dataset.paths = paths;
    list.querySelectorAll("input").forEach((input, at) => {
      if (input !== document.activeElement) input.value = shown[at][1].replace(/\\([[\]\\])/g, "$1");
    });
    this.box.required = this.required && !this.single && !this.last.length;
    if (!this.value) this.say("");
  }

  say(text) {
    set(this.alert, { textContent: text });
  }

  row(path, at) {
    const change = (text) => {
      const { index, 0: old } = this.shown[at];
      const [end, value] = [index + old.length, this.value];
      const takesLine = !text && value[index - 1] === "\n" && (value[end] ?? "\n") === "\n";
      this.write(text, index - takesLine, end + (!text && !index && value[end] === "\n"));
    };
    const leave = () => (this.single ? this.button : this.box).focus();
    const alt = make("input", { type: "text", maxLength: 400, placeholder: "Describe it", ariaLabel: "Describe the picture, for those who cannot see it" });
    alt.oninput = () => change(`![${alt.value.replace(/[[\]\\]/g, "\\$&")}](${path})`);
    alt.addEventListener("keydown", (event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && (event.preventDefault(), leave()));
    const remove = make("button", { type: "button", className: "quiet", textContent: "Remove", onclick: () => (change(""), this.button.focus()) });
    const onerror = () => this.say("A picture here cannot be loaded. If it has been erased, remove it and add it again.");
    return make("li", {}, make("img", { src: `${path}?w=160`, alt: "", onerror }), alt, remove);
  }

  /** Sends files one after another, so that they keep their order. One that does not get through waits to be tried again. */
  add(files) {
    this.say("");
    if (this.single) this.sending.replaceChildren();
    for (const file of this.single ? files.slice(0, 1) : files) {
      const progress = make("progress", { value: 0, ariaLabel: `Sending ${file.name}` });
      const stop = new AbortController();
      const cancel = make("button", { type: "button", className: "quiet", textContent: "Cancel", onclick: () => (stop.abort(), row.remove(), this.say("")) });
      const retry = make("button", { type: "button", className: "retry", textContent: "Try again", onclick: () => (row.remove(), this.add([file])) });
      const row = make("li", {}, make("small", { textContent: file.name }), progress, cancel);
      this.sending.append(row);
      this.turn = this.turn.then(async () => {
        if (!row.parentNode) return;
        try {
          this.insert(await upload(file, progress, stop.signal));
        } catch (why) {
          this.say(why && `${file.name}: ${why}`);
          if (why === UNREACHABLE) return progress.replaceWith(retry);
        }
        row.remove();
      });
    }
  }

  /** Puts a picture on a line of its own. */
  insert(markdown) {
    const { value } = this;
    if (this.alert.textContent === WAIT) this.say("");
    if (this.single) return this.write(markdown, 0, value.length);
    if (!this.inline) return this.write(`${value && "\n"}${markdown}`, value.length, value.length);
    const at = this.box.dataset.visited ? this.cursor : value.length;
    this.write(`${at && value[at - 1] !== "\n" ? "\n" : ""}${markdown}\n`, at, at);
  }
}

export function attach(box) {
  if (!boxes.has(box)) boxes.set(box, new PictureBox(box));
  boxes.get(box).place();
  return boxes.get(box);
}

/** Gives the box that takes a file which is pasted or dropped on an element: the nearest that is in view. */
function boxNear(element) {
  for (let around = element; around; around = around.parentElement) {
    const found = [around, ...around.querySelectorAll("textarea[data-pictures]")].map((each) => boxes.get(each));
    const usable = found.find((each) => each?.button.checkVisibility());
    if (usable || around.matches("dialog, textarea")) return usable;
  }
}

document.addEventListener("focusin", ({ target }) => boxes.has(target) && (target.dataset.visited = "yes"));

document.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  // An office program copies text together with a picture of it.
  const isText = types.includes("text/html") && event.clipboardData.getData("text/plain").trim();
  const box = files.length && !isText && boxNear(event.target);
  if (!box) return;
  event.preventDefault();
  box.add([...files]);
});

let dropTarget;
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    dropTarget?.classList.remove("dropping");
    const takes = event.dataTransfer.types.includes("Files") && !event.target.matches('[type="file"]');
    const box = takes && type !== "dragleave" && boxNear(event.target);
    if (!box) return;
    event.preventDefault();
    if (type === "drop") return box.add([...event.dataTransfer.files]);
    dropTarget = box.single ? box.button : box.box;
    dropTarget.classList.add("dropping");
  });
}

intercept("submit", ({ target }) => {
  const busy = [...target.querySelectorAll("textarea")].map((each) => boxes.get(each)).find((each) => each?.sending.firstChild);
  busy?.sending.querySelectorAll(".retry").forEach((button) => button.click());
  busy?.say(WAIT);
  return busy;
});

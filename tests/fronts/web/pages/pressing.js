// Runs in each page of the pressing test, before the page's own scripts. It watches the network, finds what can be
// pressed, and fills in forms. It knows the page only as a visitor does.

window.pressing = (() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const tick = () => new Promise((done) => setTimeout(done));
  const words = (element) => (element.ariaLabel ?? element.textContent).replace(/\s+/g, " ").trim();
  const FIELDS = 'input:not([type="hidden"]), textarea, select';
  const ticks = (field) => field.type === "radio" || field.type === "checkbox";
  const fields = (within) => all(`${within} :is(${FIELDS})`).filter((each) => !each.disabled && !each.readOnly);
  let [requests, heard, answers, errors, found] = [0, 0, [], [], []];

  const fetchAsUsual = fetch;
  window.fetch = async (url, options) => {
    requests += 1;
    try {
      const response = await fetchAsUsual(url, options);
      const [body, path] = [await response.clone().text(), new URL(url, location).pathname.split("/").pop()];
      if (!response.ok) errors.push(`/${path} answers ${response.status}: ${body.slice(0, 200)}`);
      else if (path === "do") answers.push({ ...JSON.parse(body), sent: JSON.parse(options.body) });
      const read = (parse) => async () => parse(body);
      return Object.assign(response, { json: read(JSON.parse), text: read(String) }); // With no further wait.
    } finally {
      requests -= 1;
    }
  };
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        const { last, answered } = JSON.parse(new TextDecoder().decode(data));
        heard = last ?? heard;
        if (answered) answers.push({ ...answered, sent: this.sent });
        if (answered !== undefined) this.settle();
      });
      this.addEventListener("close", () => this.settle());
    }

    send(text) {
      if (text[0] === "!") [this.sent, requests] = [JSON.parse(text.slice(1)), requests + 1];
      super.send(text);
    }

    settle() {
      if (this.sent) [this.sent, requests] = [null, requests - 1];
    }
  };

  let aimedAt;
  function noteMiss({ target, isTrusted }) {
    if (!isTrusted || !aimedAt) return;
    if (!aimedAt.contains(target)) errors.push(`The button moved away, and the press landed on ${target.outerHTML.slice(0, 80)}`);
    aimedAt = null;
  }
  addEventListener("click", noteMiss, { capture: true });

  async function until(check) {
    for (const end = Date.now() + 20000; Date.now() < end; ) {
      await tick();
      if (check()) return true;
    }
    return false;
  }

  /** Waits until the page has heard of this entry and has no request open. Says whether it came to that. */
  const quiet = (last = 0) => until(() => !requests && heard >= last && !document.querySelector('[aria-busy="true"]'));

  function placeOf(button) {
    if (button.closest(".commands")) return "commands";
    if (button.closest(".yours")) return "move";
    return button.closest("#card, #threads, #stage, #board, #scene-tools, #side, #story, #reply, #dialog")?.id ?? "page";
  }

  /** Opens every fold, and waits until the server has filled it in. */
  const unfold = () =>
    until(() => !all("details[data-fold]").filter((each) => (each.open = true) && each.children.length < 2).length);

  async function offered() {
    if (!(await unfold())) errors.push("A fold stays empty");
    const within = document.querySelector("dialog[open]") ?? document;
    const others = "#scroll button, .thread, #newest, #reply .dismiss, #show-filters, .filters :is(input, button)";
    found = all(`[data-offer], [data-dialog], ${others}`, within).filter(
      (each) => !each.disabled && !each.closest("[hidden], #form, dialog:not([open]), [data-question] [data-form]"), // The last leads to the composer.
    );
    return found.map((each, index) => ({
      index,
      label: words(each.labels?.[0] ?? each).slice(0, 60),
      offer: JSON.parse(each.dataset.offer ?? "null"),
      place: placeOf(each),
      opensForm: "form" in each.dataset,
    }));
  }

  /** Waits until an element has stopped moving: the story and the card scroll by themselves when shown or resized. */
  async function still(element) {
    for (let [was, frames, left] = ["", 0, 60]; frames < 3 && left; left--) {
      const now = JSON.stringify(element.getBoundingClientRect());
      [was, frames] = [now, now === was ? frames + 1 : 0];
      if (frames < 3) await new Promise(requestAnimationFrame);
    }
  }

  /** Unfolds the way to an element, and gives the point to press: none if it is not shown, or else what covers it. */
  async function reach(element) {
    for (const menu of all(".entry-menu[open]")) menu.open = false;
    const pane = element.closest("[data-pane]");
    if (pane) document.querySelector(`[name="pane"][value="${pane.dataset.pane}"]`).checked = true;
    for (let part = element.parentElement; part; part = part.parentElement) {
      if (part.matches("details")) part.open = true;
      if (part.matches("[popover]")) part.showPopover();
    }
    if (!element.checkVisibility({ visibilityProperty: true })) return null;
    let top;
    for (const block of ["nearest", "center", "center", "end", "start"]) {
      element.scrollIntoView({ block });
      await still(element);
      await until(() => !element.getAnimations().length); // A button that has just moved ignores the pointer.
      const box = element.getBoundingClientRect();
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      top = document.elementFromPoint(x, y);
      if (!element.contains(top)) continue;
      aimedAt = element;
      return { x, y };
    }
    return { covered: top ? top.outerHTML.slice(0, 80) : "the edge of the screen" };
  }

  function randomFrom(seed) {
    let state = seed;
    return () => (state = (state * 48271) % 2147483647) / 2147483647;
  }

  /**
   * Fills in the open form. `daring` is the chance of changing a choice, and `wordy` that of filling in a blank that is
   * not marked as required. `examples` holds what the command's help would put in each field.
   */
  async function fill({ seed, daring, wordy, examples }) {
    const random = randomFrom(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const word = () => pick([..."BDFGKLMNPRSTVZ"]) + [1, 2, 3].map(() => pick([..."aeiou"]) + pick([..."klmnrst"])).join("");

    function textFor(field) {
      const shown = all("[data-fill]", field.closest(".field") ?? field).map((each) => each.dataset.fill);
      const offers = [...shown, ...[...(field.list?.options ?? [])].map((each) => each.value)];
      const known = examples[field.name] ?? [];
      if (field.type === "number") return String(pick([...known, field.min || 1, 1, 2, 3]));
      if (field.type.startsWith("date")) return `${new Date().getFullYear() + 1}-07-10T20:00`.slice(0, field.type === "date" ? 10 : 16);
      if (offers.length && random() < 0.8) return pick(offers);
      if (known.length && random() < 0.5) return pick(known);
      return field.matches("textarea") ? `${word()} *and* <b>${word()}</b>` : word();
    }

    function set(field, value) {
      field.value = value;
      for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
    }

    await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 10))); // A new form asks nothing until it is painted.
    for (const part of all("#form details")) part.open ||= random() < Math.max(daring, wordy / 2);
    const done = new Set();
    const next = () => fields("#form").find((each) => !done.has(each.name || each) && each.checkVisibility());
    for (let field; (field = next()); ) {
      done.add(field.name || field);
      const group = fields("#form").filter((each) => each.name === field.name && each.checkVisibility());
      const blank = ticks(field) ? !group.some((each) => each.checked) : !field.value;
      const flag = field.role === "switch";
      if (!(blank && field.required) && random() >= (blank && !flag ? wordy : daring)) continue;
      if (ticks(field)) pick(group).click();
      else if (field.matches("select")) set(field, pick([...field.options].filter((each) => each.value && !each.disabled))?.value ?? "");
      else if (field.type === "range") set(field, Number(field.value) + pick([-1, 1]));
      else set(field, textFor(field));
      if (requests) await quiet();
    }
    await quiet();
  }

  function leaveInBox(value) {
    Object.assign(document.querySelector("#composer textarea"), { value }).dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Gives what the fields hold, by name. */
  function held(within) {
    const named = fields(within).filter((each) => each.name);
    return Object.fromEntries(named.map((each) => (ticks(each) ? [`${each.name}=${each.value}`, each.checked] : [each.name, each.value])));
  }

  async function outcome(opensForm) {
    if (opensForm && !(await until(() => errors.length || document.querySelector("#form form")))) errors.push("No form opens");
    await quiet();
    const form = document.querySelector("#form form");
    const invalid = form && fields("#form").find((each) => !each.validity.valid);
    return {
      answers: answers.splice(0),
      errors: errors.splice(0),
      dialog: Boolean(document.querySelector("dialog[open]")),
      form: Boolean(form),
      hindrance: invalid ? `${invalid.name}: ${invalid.validationMessage}` : document.querySelector(".readers.held")?.innerText,
    };
  }

  return {
    quiet,
    offered,
    fill,
    leaveInBox,
    held,
    outcome,
    reach: (target) => {
      const element = typeof target === "number" ? found[target] : all(target).find((each) => !each.disabled);
      return element?.isConnected ? reach(element) : null;
    },
  };
})();

// Short ways to find, make and listen to elements, for every page.

export const $ = (selector, within = document) => within.querySelector(selector);

export function make(name, { dataset, ...properties }, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  Object.assign(made.dataset, dataset);
  made.append(...children);
  return made;
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Puts off a step that measures the page until all of a frame's changes are made, so that the page is laid out once. */
export const beforePaint = (step) => (document.hidden ? step() : requestAnimationFrame(() => step()));

/** Puts off what shows nothing, until what does has been painted. */
export const painted = () => new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done, 10))));

/** Sets only the properties that differ, since writing the same value again makes the browser restyle the element. */
export function set(element, properties) {
  for (const [name, value] of Object.entries(properties)) if (element[name] !== value) element[name] = value;
}

/** Gives a row's buttons, one for each label. They stay while the labels do, to keep the focus and a press that has begun. */
export function buttonsIn(row, labels) {
  if (labels.join("\n") !== [...row.children].map((button) => button.textContent).join("\n")) {
    row.replaceChildren(...labels.map((textContent) => make("button", { type: "button", textContent })));
  }
  return [...row.children];
}

export const raise = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));

/** Handles any of the document's events that `names` lists. `handle` is given the event's detail. */
export function on(names, handle) {
  for (const name of names.split(" ")) document.addEventListener(name, ({ detail }) => handle(detail));
}

/** Handles a click on whatever matches a selector, wherever and whenever that is drawn. */
export function onClick(selector, handle, within = document) {
  within.addEventListener("click", (event) => event.target.closest(selector) && handle(event.target.closest(selector), event));
}

/** Sees an event before the page does. If `take` gives true, nothing else comes of the event. */
export function intercept(type, take) {
  function listener(event) {
    if (!take(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener(type, listener, { capture: true });
}

/** Marks an element as busy during some work, which is not done if it is busy already. Only slow work shows, as drawing takes time. */
export async function whileBusy(element, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  const slow = setTimeout(() => element.classList.add("kept-waiting"), 400);
  return work().finally(() => {
    clearTimeout(slow);
    element.classList.remove("kept-waiting");
    element.ariaBusy = null;
  });
}

/** Has a script send the forms within an element, in place of the browser. */
export function onSubmit(within, send) {
  within.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(event.target, () => send(event.target));
  });
}

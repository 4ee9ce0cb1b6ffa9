// Bringing a part of the page up to date in place, so that focus, scrolling and open sections stay as they are.

export function make(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Runs one step of a redraw. If it fails, that goes to the console, and the other steps still run. */
export function attempt(step) {
  try {
    return step();
  } catch (error) {
    reportError(error);
  }
}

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

// A button that would now do something else is never the same button, so a press that has begun cannot land on it.
const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.fold ?? node.dataset?.offer ?? node.getAttribute?.("value")}`;

export function patch(old, fresh) {
  const spare = [...old.childNodes];
  const wanted = [...fresh.childNodes].map((node) => {
    const at = spare.findIndex((each) => identity(each) === identity(node));
    return at < 0 ? node : update(spare.splice(0, at + 1).pop(), node);
  });
  for (const node of [...old.childNodes]) if (!wanted.includes(node)) node.remove();
  wanted.forEach((node, at) => old.childNodes[at] === node || old.insertBefore(node, old.childNodes[at] ?? null));
}

function update(old, fresh) {
  if (!(old instanceof Element)) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (!old.dataset.reads) patch(old, fresh); // commands.js fills such an element in.
  return old;
}

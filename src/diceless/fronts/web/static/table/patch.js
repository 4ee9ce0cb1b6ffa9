// Bringing a part of the page up to date in place, so that focus, scrolling and open sections stay as they are.

/** Runs one step of a redraw. If it fails, that goes to the console, and the other steps still run. */
export function attempt(step) {
  try {
    return step();
  } catch (error) {
    reportError(error);
  }
}

// A button that would now do something else is never the same button, so a press that has begun cannot land on it.
const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.fold ?? node.dataset?.offer ?? node.getAttribute?.("value")}`;

export function patch(old, fresh) {
  const spare = [...old.childNodes];
  const wanted = [...fresh.childNodes].map((node) => {
    const own = identity(node);
    const at = spare.findIndex((each) => identity(each) === own);
    return at < 0 ? node : update(spare.splice(0, at + 1).pop(), node);
  });
  for (const node of [...old.childNodes]) if (!wanted.includes(node)) node.remove();
  wanted.forEach((node, at) => old.childNodes[at] === node || old.insertBefore(node, old.childNodes[at] ?? null));
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (!(old instanceof Element)) return Object.assign(old, { data: fresh.data });
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (!old.dataset.reads) patch(old, fresh); // commands.js fills such an element in.
  return old;
}

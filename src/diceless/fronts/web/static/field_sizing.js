// Makes each textarea as tall as its text, in browsers that lack CSS's `field-sizing`. page.js loads it only there.

const boxes = document.getElementsByTagName("textarea");
const watched = new WeakSet();

function fit(box) {
  if (!box.offsetHeight) return;
  const [own, parents] = [box.style, box.parentNode.style];
  parents.minHeight = `${box.parentNode.offsetHeight}px`; // Or the page would scroll while the box is shrunk to be measured.
  Object.assign(own, { height: 0, overflow: "hidden" });
  Object.assign(own, { height: `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`, overflow: "" });
  parents.minHeight = "";
}

// This sees a box appear or change its width. A size must not change inside the observer's own call.
const resizes = new ResizeObserver((changes) => requestAnimationFrame(() => changes.forEach(({ target }) => fit(target))));

function watchNewBoxes() {
  for (const box of boxes) {
    if (!watched.has(box)) resizes.observe(box);
    watched.add(box);
  }
}

// No event tells that a script has set the text, as it does to bring back a draft or to empty the box.
const value = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value");
Object.defineProperty(HTMLTextAreaElement.prototype, "value", {
  ...value,
  set(text) {
    value.set.call(this, text);
    fit(this);
  },
});

addEventListener("input", ({ target }) => target.matches("textarea") && fit(target), { capture: true });
new MutationObserver(watchNewBoxes).observe(document.body, { childList: true, subtree: true });
watchNewBoxes();

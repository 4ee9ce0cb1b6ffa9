// A button that acts at one press ignores the pointer for a moment after a redraw has moved it to another's place.

import { outsideStory } from "./server.js";

const TO_NOTICE = 700; // Milliseconds.

const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 4 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;

/** Gives the buttons that are shown, with what each does and where it is. */
export function placeButtons() {
  return outsideStory("[data-offer]").filter((each) => each.checkVisibility()).map((button) => {
    const { verb, values } = JSON.parse(button.dataset.offer);
    return { button, verb, does: JSON.stringify([verb, values]), box: button.getBoundingClientRect() };
  });
}

export function holdMoved(before) {
  const verbs = new Set(before.map(({ verb }) => verb));
  for (const { button, verb, does, box } of placeButtons()) {
    if ("form" in button.dataset || !verbs.has(verb)) continue;
    const there = before.filter((was) => overlap(was.box, box));
    const stayed = there.some((was) => was.does === does && was.box.x === box.x && was.box.y === box.y);
    if (!stayed && there.some((was) => was.does !== does)) button.animate({ pointerEvents: ["none", "none"] }, TO_NOTICE);
  }
}

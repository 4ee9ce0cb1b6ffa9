// A button that acts at one press ignores the pointer for a moment after it has taken the place of another of its kind,
// as when someone else takes the ready character before it. Places are counted, since measuring them would slow each redraw.

import { outsideStory } from "./server.js";

const TO_NOTICE = 700; // Milliseconds.

/** Gives the buttons that act at one press, each with what it does, by its verb and its place among that verb's. */
export function placeButtons() {
  const [placed, counts] = [new Map(), {}];
  for (const button of outsideStory("[data-offer]:not([data-form])")) {
    const { verb, values } = JSON.parse(button.dataset.offer);
    counts[verb] = (counts[verb] ?? 0) + 1;
    placed.set(`${verb} ${counts[verb]}`, { button, does: JSON.stringify(values) });
  }
  return placed;
}

export function holdMoved(before) {
  for (const [place, { button, does }] of placeButtons()) {
    if (before.has(place) && before.get(place).does !== does) button.animate({ pointerEvents: ["none", "none"] }, TO_NOTICE);
  }
}

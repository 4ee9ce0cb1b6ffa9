// Where a post can go: the open table, and the private scenes that the seat may post to.

import { $ } from "../../dom.js";

let text, parsed;

/** Gives each place's `thread`, the `scene`'s name ("" for the open table), its readers, and whether the seat is `here`. */
export function places() {
  const now = $("#places").dataset.all;
  if (now !== text) [text, parsed] = [now, JSON.parse(now).map(([thread, scene, here, readers]) => ({ thread, scene, here, ...readers }))];
  return parsed;
}

/** Gives a thread's place as it is now, if it still is one. */
export const placeOf = (thread) => places().find((place) => place.thread === thread);

/** Gives the fields that send a post to a place. */
export const aimedAt = ({ scene }) => (scene ? { scene } : { in_public: true });

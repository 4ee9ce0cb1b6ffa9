// Where a post can go: the open table, and the private scenes that the seat may post to.

import { $ } from "../server.js";

/** Gives the place of a plain post. It has no `scene`, since it moves with the seat. */
export const here = () => JSON.parse($("#places").dataset.here);

/** Gives each place with its readers. The open table's `scene` is "". */
export const places = () => JSON.parse($("#places").dataset.all).map(([scene, readers]) => ({ ...readers, scene }));

/** Gives a place as it is now, if it still is one. */
export const current = (place) => ("scene" in place ? places().find(({ scene }) => scene === place.scene) : here());

/** Gives the fields that send a post to a place. */
export const aimedAt = ({ scene }) => (scene === undefined ? {} : scene ? { scene } : { in_public: true });

/** Gives the newest post that shows, with the place that its Reply button names. A scene's heading ends the search. */
export function postAbove() {
  for (let entry = $("#story").lastElementChild; entry && !entry.matches(".scene"); entry = entry.previousElementSibling) {
    if (!entry.matches(".post") || getComputedStyle(entry).display === "none") continue;
    const offers = [...entry.querySelectorAll("[data-offer]")].map((button) => JSON.parse(button.dataset.offer));
    const reply = offers.find(({ verb }) => verb === "say" || verb === "ooc");
    const place = reply && current({ scene: reply.values?.scene ?? "" });
    if (place) return { place, seq: Number(entry.dataset.seq) };
  }
}

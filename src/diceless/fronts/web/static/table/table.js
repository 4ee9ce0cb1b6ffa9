// The table page. Every button that carries an offer is served here, wherever it has been drawn.

import { $, intercept, on, onClick } from "../dom.js";
import { clearReply, hasArrived, showError, send } from "./commands.js";
import { dialog, refreshDialog, unreachable } from "./dialog.js";
import "./invitations.js";
import "./company/reactions.js";
import "./portraits.js";
import "./notebook/completion.js";
import "./notebook/watching.js";
import { UserError, address, request, newKey, table } from "./server.js";
import { connect } from "./socket.js";
import "./story/how_to_play.js";
import "./story/overview.js";
import "./writing/composer.js";
import { openForm } from "./writing/forms.js";

const unanswered = new Map(); // The keys of presses whose answer was lost, so that trying again acts once.
const pressed = new Map(); // The button that is being served, and those pressed meanwhile, by their offers.

/** Gives true if the press has failed. */
async function press(button) {
  const carried = button.dataset.offer;
  const offer = JSON.parse(carried);
  const stays = "stays" in button.dataset;
  if (!stays) dialog.close();
  button.closest(".entry-menu")?.removeAttribute("open");
  if ("form" in button.dataset) return openForm({ ...offer, back: button.closest("[data-back]")?.dataset.back }, button);
  const key = unanswered.get(carried) ?? newKey();
  const answer = await send({ verb: offer.verb, values: offer.values, prompt: offer.prompt, readers: offer.readers, key }, { again: unanswered.has(carried) });
  if (answer.lost) unanswered.set(carried, key);
  else unanswered.delete(carried);
  if (!answer.ok) {
    dialog.close();
    showError(answer.said);
  } else if (stays) await refreshDialog(button.dataset.stays).catch(unreachable);
  return !answer.ok;
}

on("redrawn unanswered", async () => {
  for (const [carried, key] of unanswered) {
    if ((await hasArrived(key)) && unanswered.get(carried) === key) {
      unanswered.delete(carried);
      if ($("#reply.bad")) clearReply();
    }
  }
});

// The second click of a double click may land on whatever the first one brought up.
intercept("click", ({ detail, target }) => detail > 1 && target.closest("[data-offer]:not([data-repeats]), .primary"));

// Presses are served in turn, until one fails. One that is repeated meanwhile counts once.
onClick("[data-offer]", async (button) => {
  if (button.matches("[data-repeats]")) return press(button);
  const busy = pressed.size;
  pressed.set(button.dataset.offer, button);
  if (busy) return;
  try {
    for (const each of pressed.values()) if (await press(each)) break;
  } finally {
    pressed.clear();
  }
});

onClick("button", () => $("#menu").hidePopover(), $("#menu"));
// Before iOS 18.3, a tap outside a popover does not close it.
document.addEventListener("pointerdown", ({ target }) => target.closest("[popover], [popovertarget]") || $(":popover-open", $(".bar"))?.hidePopover());

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof UserError)) return;
  event.preventDefault();
  showError(event.reason.message);
});

if (!table.zone) {
  // In a name such as Etc/GMT+2 the sign is reversed, so the server refuses it as unclear.
  const { timeZone = "UTC" } = Intl.DateTimeFormat().resolvedOptions();
  const name = timeZone.replace("Etc/GMT+", "UTC-").replace("Etc/GMT-", "UTC+");
  await request(address("/do"), { verb: "zone", values: { name } }).catch(() => {});
}
connect();

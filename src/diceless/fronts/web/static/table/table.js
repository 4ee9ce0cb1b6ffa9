// The table page. Every button that carries an offer is served here, wherever it has been drawn.

import { clearReply, showError, send } from "./commands.js";
import { dialog, showPage, unreachable } from "./dialog.js";
import "./invitations.js";
import "./company/reactions.js";
import "./portraits.js";
import "./notebook/completion.js";
import "./notebook/watching.js";
import { $, UserError, address, request, newKey, table } from "./server.js";
import { connect } from "./socket.js";
import "./story/how_to_play.js";
import "./story/overview.js";
import "./writing/composer.js";
import { openForm } from "./writing/forms.js";

const unanswered = new Map(); // The keys of presses whose answer was lost, so that trying again acts once.
let pressing = false;

async function press(button) {
  const carried = button.dataset.offer;
  const offer = JSON.parse(carried);
  const stays = "stays" in button.dataset;
  if (!stays) dialog.close();
  $("#menu").hidePopover();
  button.closest(".entry-menu")?.removeAttribute("open");
  if ("form" in button.dataset) return openForm(offer, button);
  const key = unanswered.get(carried) ?? newKey();
  const answer = await send({ verb: offer.verb, values: offer.values, prompt: offer.prompt, readers: offer.readers, key });
  if (answer.lost) unanswered.set(carried, key);
  else unanswered.delete(carried);
  if (!answer.ok) {
    dialog.close();
    showError(answer.said);
  } else if (stays) await refreshDialog(button.dataset.stays).catch(unreachable);
}

/** Draws the dialog's page again after a press on one of its `data-stays` buttons, and gives that the focus back. */
async function refreshDialog(pressed) {
  clearReply();
  const { scrollTop } = dialog;
  await showPage(dialog.dataset.from);
  dialog.scrollTop = scrollTop;
  const again = pressed && $(`[data-stays="${CSS.escape(pressed)}"]`, dialog);
  if (!again) return;
  again.closest("details")?.setAttribute("open", "");
  again.focus();
}

/** Shows another page's content over the table, at the place that the link names. */
async function showDialog(link) {
  await showPage((dialog.dataset.from = link.href));
  if (link.hash) $(link.hash, dialog).scrollIntoView();
  else if (matchMedia("(pointer: fine)").matches) $("input", dialog)?.focus();
}

// The second click of a double click may land on whatever the first one brought up.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("[data-offer]:not([data-repeats]), .primary")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("click", async (event) => {
  const { target } = event;
  const [button, link] = [target.closest("[data-offer]"), target.closest("[data-dialog]")];
  if (target === dialog) dialog.close();
  const fold = target.closest("dialog summary")?.parentNode;
  if (fold && !fold.open) requestAnimationFrame(() => fold.scrollIntoView({ block: "nearest" }));
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    showDialog(link).catch(unreachable);
  }
  if (button?.matches("[data-repeats]")) return press(button);
  if (!button || pressing) return;
  pressing = true;
  await press(button).finally(() => (pressing = false));
});

const makeRoomForForm = () => $(".filters").classList.toggle("behind-form", Boolean($("#form form")));
new MutationObserver(makeRoomForForm).observe($("#form"), { childList: true });

// Enough for the actions' own English words. People's names are matched by the server.
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}|["“”]/gu, "").replace(/[\u2018\u2019]/g, "'").replace(/ı/g, "i").replace(/\s+/g, " ").trim();

dialog.addEventListener("input", ({ target }) => {
  for (const item of dialog.querySelectorAll(".commands li")) {
    item.hidden = !plain(item.textContent).includes(plain(target.value));
  }
});

// Before iOS 18.3, a tap outside a popover does not close it.
document.addEventListener("pointerdown", ({ target }) => target.closest("[popover], [popovertarget]") || $(".bar :popover-open")?.hidePopover());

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

// For the GM and the host: inviting, requests for seats, and word that friends are cut off.

import { $, intercept, make, on, parse, whileBusy } from "../dom.js";
import { showError } from "./commands.js";
import { showPage, unreachable } from "./dialog.js";
import { patch } from "./patch.js";
import { address } from "./server.js";

const LOOK_EVERY = 4000; // Milliseconds.
const attention = $("#attention");
// Friends often ask while the invitation is still open, and that covers the table.
const besideInvitation = make("div", { className: "requests stack tight" });
let looks = 0;

async function look() {
  const mine = ++looks;
  const html = await fetch(address("/attention")).then((response) => (response.ok ? response.text() : null)).catch(() => null);
  if (html === null || mine !== looks || $("[aria-busy]", attention)) return;
  patch(attention, parse(html));
  patch(besideInvitation, { childNodes: parse(html).querySelectorAll("[data-request]") });
}

/** Shows a new invitation over the table, and copies it where the browser allows that. */
async function invite(form) {
  const shown = await showPage(form.action, { method: "POST" });
  const button = $("[data-copy]", shown);
  const copied = () => (button.textContent = "Copied. Paste it to your players");
  if (!button) return;
  $("h1", shown).after(besideInvitation);
  navigator.clipboard?.writeText(button.dataset.copy).then(copied, () => {});
}

async function answer(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.action, { method: "POST", body, headers: { accept: "application/json" }, redirect: "manual" });
  if (response.status >= 400) showError(await response.text());
}

// This listens before page.js does, which would mark the form as busy for its own time.
intercept("submit", ({ target: form, submitter }) => {
  const send = "invite" in form.dataset ? invite : "request" in form.dataset && answer;
  if (send) whileBusy(form, () => send(form, submitter).catch(unreachable)).then(look);
  return send;
});

// A request comes with a whisper from the table itself. Nothing else is asked for until there is something to watch.
const isFromTheTable = (story) => story?.includes('class="whisper line');
on("redrawn", (story) => isFromTheTable(story) && look());
setInterval(() => !document.hidden && $("[data-again]", attention) && look(), LOOK_EVERY);
if ("watched" in attention.dataset) look();

// On the table page: the one offer to turn notices on, and clearing this table's notice once the page is in view.

import { keepCurrent, perform, showState, state, turnOn } from "./push.js";

const SETTLED = 20000; // Milliseconds after which someone who has only read is asked.
const offer = document.getElementById("push-offer");
const scroll = document.getElementById("scroll");
const decline = offer.querySelector('[data-push="decline"]');

function makeOffer() {
  if (!offer.hidden || localStorage.notices || !["disabled", "install"].includes(state())) return;
  const atEnd = scroll.scrollHeight - scroll.scrollTop - scroll.clientHeight < 30;
  showState(offer);
  offer.hidden = false;
  if (atEnd) scroll.scrollTop = scroll.scrollHeight;
}

async function accept() {
  await turnOn().finally(() => showState(offer));
  decline.ariaLabel = "Close";
  return "Notices are on. Menu → Notices has the settings.";
}

offer.querySelector('[data-push="start"]').addEventListener("click", () => perform(offer, accept));
decline.addEventListener("click", () => {
  localStorage.notices ??= "disabled";
  offer.hidden = true;
  scroll.focus();
});

async function clearNotice() {
  if (document.hidden || state() !== "enabled") return;
  const worker = await navigator.serviceWorker.ready;
  const here = decodeURIComponent(location.pathname);
  for (const notice of await worker.getNotifications()) if (decodeURIComponent(notice.tag) === here) notice.close();
}

// The offer waits until the player has taken part, or has stayed a while. Whoever has installed the app expects it.
if ("asks" in offer.dataset) {
  document.getElementById("dock").addEventListener("submit", makeOffer);
  setTimeout(makeOffer, matchMedia("(display-mode: standalone)").matches ? 0 : SETTLED);
}
document.addEventListener("visibilitychange", clearNotice);
clearNotice();
keepCurrent().catch(() => {}); // The Notices page shows what is wrong.

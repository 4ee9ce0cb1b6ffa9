// What every page needs: local times, copying, printing, forms that are sent once, and dropping the drafts of lost seats.

import { onClick, whileBusy } from "./dom.js";

// The clock has 24 hours in every locale, as in the deadlines that the table writes.
const clock = (date) => new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23", ...date });
const DAY = { day: "numeric", month: "short" };
const [TODAY, THIS_YEAR, EARLIER] = [clock({}), clock(DAY), clock({ ...DAY, year: "numeric" })];

export function showTimes(within) {
  const now = new Date();
  for (const time of within.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    const format = at.toDateString() === now.toDateString() ? TODAY : at.getFullYear() === now.getFullYear() ? THIS_YEAR : EARLIER;
    time.textContent = format.format(at);
  }
  return within;
}

async function copy(button) {
  const text = button.dataset.copyText ?? new URL(button.dataset.copy, location).href;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep the clipboard from a page on plain HTTP, as on a home network.
    prompt("Copy this:", text);
    return;
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

onClick("[data-copy], [data-copy-text]", copy);
onClick("[data-print]", () => print());

// `storageKey` starts each of a seat's keys with a table's path and SEAT@DATABASE.
const seatOf = (key) => key.match(/^\/t\/\S+ \S+ /)?.[0];
const forget = (chosen) => Object.keys(localStorage).filter(chosen).forEach((key) => localStorage.removeItem(key));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  if (form.dataset.signsOutOf) forget((key) => key === "notices" || seatOf(key)?.endsWith(`@${form.dataset.signsOutOf} `));
  const untilBack = (done) => {
    addEventListener("pageshow", done, { once: true });
    if (!("slow" in form.dataset)) setTimeout(done, 3000); // A download leaves the page where it is.
  };
  whileBusy(form, () => new Promise(untilBack));
});

// A key that an input method uses, such as the Enter that confirms 港, reaches no other listener. Safari ends the
// composition before it sends that key, and marks it only by the code 229.
addEventListener("keydown", (event) => (event.isComposing || event.keyCode === 229) && event.stopImmediatePropagation(), { capture: true });

// In a form that has a box for prose, Enter in any other field goes on to the next. A browser would send the form, with
// prose that is unfinished, or whose readers are still being chosen.
addEventListener("keypress", (event) => {
  const { key, target, ctrlKey, metaKey } = event;
  if (key !== "Enter" || ctrlKey || metaKey || !target.matches("input, select")) return;
  const shown = [...(target.form?.querySelectorAll("input, select, textarea, .primary") ?? [])].filter((each) => each.checkVisibility());
  if (!shown.some((each) => each.matches("textarea"))) return;
  event.preventDefault();
  shown.slice(shown.indexOf(target)).find((each) => each.name !== target.name)?.focus();
});

/** Drops what is kept for seats that this browser no longer has. */
function forgetLostSeats() {
  const here = `${location.pathname} ${document.getElementById("middle")?.dataset.seat}@${document.body.dataset.database} `;
  for (const prefix of new Set(Object.keys(localStorage).map(seatOf))) {
    if (!prefix || prefix === here) continue;
    const [path, seat] = prefix.split(" ");
    const nothing = `${path}/story?seat=${seat.replace("@", "&database=")}&after=999999999`; // The cheapest request that needs the seat.
    fetch(nothing, { headers: { accept: "application/json" } }).then(({ status }) => status === 403 && forget((key) => seatOf(key) === prefix), () => {});
  }
}

navigator.serviceWorker?.register("/service-worker.js").catch(() => {}); // A private window may refuse.
if (!CSS.supports("field-sizing", "content")) import("./field_sizing.js");
if (document.body.dataset.postedFrom) history.replaceState(null, "", document.body.dataset.postedFrom);
showTimes(document);
forgetLostSeats();

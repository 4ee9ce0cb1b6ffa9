// Who is here, who is typing, and when each was last seen.

import { $, on, set } from "../../dom.js";
import { phone } from "../panes.js";
import { address, request, table } from "../server.js";
import { setAttended, tell } from "../socket.js";

const [REPEAT, IDLE, TYPING_APART, TYPING_LASTS, SEEN_STALE] = [25_000, 180_000, 3000, 6000, 300_000]; // Milliseconds.
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const line = $("#company");
const shown = $("#show-me");
const typing = new Map(); // By seat: the scene's name, and the timer that ends it.
let names = {};
let here = null; // It stays null while the pause card is up, or the connection is lost.
let seen = {};
let usedAt = performance.now();
let [typedAt, fetchedAt] = [-Infinity, -Infinity];

const idle = () => performance.now() > usedAt + IDLE;
const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const nameOf = (seat) => names[seat];

/** Whether the page is in use decides only whether a notice is pushed, so that no secret act makes anyone appear. */
function report() {
  setAttended(!idle());
  tell({ looking: !document.hidden && !idle(), shown: !document.hidden && shown.checked });
}

function use() {
  const wasIdle = idle();
  usedAt = performance.now();
  if (wasIdle) report();
}

/** Call this as a post to the story, or table talk, is typed. Nothing says that typing has stopped: it just lapses. */
export function typed(readers) {
  if (performance.now() < typedAt + TYPING_APART || !shown.checked) return;
  typedAt = performance.now();
  tell({ typing: readers });
}

function ago(time) {
  const seconds = Date.now() / 1000 - time;
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? UNITS.at(-1);
  return new Intl.RelativeTimeFormat("en").format(-Math.max(Math.floor(seconds / length), 1), unit);
}

/** Gives who, and what they do. Long names are cut first. */
function sentence() {
  const [seats, doing] = typing.size ? [[...typing.keys()], "typing"] : [here ?? [], "here"];
  const who = seats.length > (phone.matches ? 1 : 3) ? `${seats.length} people` : listed(seats.map(nameOf));
  const scenes = new Set([...typing.values()].map(({ scene }) => scene));
  const where = scenes.size === 1 && !scenes.has("") ? ` in ${[...scenes][0]}` : "";
  return seats.length ? [who, ` ${seats.length > 1 ? "are" : "is"} ${doing}${where}${typing.size ? "…" : ""}`] : ["", ""];
}

function show() {
  sentence().forEach((text, at) => set(line.children[at], { textContent: text }));
  for (const each of $("#side").querySelectorAll("[data-seat]")) {
    const seat = Number(each.dataset.seat);
    const [isHere, status] = [Boolean(here?.includes(seat)), $(".presence", each)];
    each.toggleAttribute("data-here", isHere);
    const known = here && seen[seat] && each.dataset.seat !== table.seat;
    if (status) set(status, { textContent: isHere ? "here" : known ? `seen ${ago(seen[seat])}` : "" });
  }
}

async function fetchSeen() {
  fetchedAt = performance.now();
  seen = await request(address("/seen")).catch(() => ({}));
  show();
}

function stopTyping(seat) {
  clearTimeout(typing.get(seat)?.timer);
  if (typing.delete(seat)) show();
}

function takeNews(news) {
  names = news.names ?? names;
  const before = here;
  if ("here" in news) here = news.here;
  if ("here" in news && !here) {
    seen = {};
    typing.clear();
  } else if (here && !before?.every((seat) => here.includes(seat))) fetchSeen();
  if (news.typing) {
    const { seat, scene } = news.typing;
    clearTimeout(typing.get(seat)?.timer);
    typing.set(seat, { scene, timer: setTimeout(stopTyping, TYPING_LASTS, seat) });
  }
  show();
}

shown.checked = !localStorage.getItem("unseen");
shown.addEventListener("change", () => {
  if (shown.checked) localStorage.removeItem("unseen");
  else localStorage.setItem("unseen", "yes");
  report();
});
addEventListener("storage", ({ key, newValue }) => {
  if (key !== "unseen") return;
  shown.checked = !newValue;
  report();
});

on("company", takeNews);
on("disconnected", () => takeNews({ here: null }));
on("entries", (entries) => entries.forEach((entry) => stopTyping(Number(entry.dataset.author))));
on("redrawn", show);
on("connected", report);
on("visibilitychange", () => {
  usedAt = performance.now();
  report();
});
for (const name of ["pointerdown", "pointermove", "keydown", "input", "wheel"]) addEventListener(name, use, { passive: true });
setInterval(() => {
  if (document.hidden) return;
  report();
  if (here && performance.now() > fetchedAt + SEEN_STALE) fetchSeen();
  else show();
}, REPEAT);

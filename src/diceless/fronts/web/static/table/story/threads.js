// Which thread the page shows: the open table's, or a running private scene's. The document gets a "thread" event
// when that changes. The GM's seat goes along, so that whatever they do happens in the scene that they see.

import { $, on, onClick, parse, raise, set } from "../../dom.js";
import { attempt, patch } from "../patch.js";
import { UserError, address, request, table } from "../server.js";
import { places } from "../writing/places.js";
import { OPEN_TABLE, WHISPERS, countUnread, unreadThreads } from "./unread.js";

const seatsPlace = () => places().find(({ here }) => here).thread;
const seatGoesAlong = () => "goesAlong" in $("#places").dataset;
const isWriting = () => $("#composer").ariaBusy || (document.activeElement.matches("#composer textarea") && document.activeElement.value);

let shown = Number(table.thread);
let seat = seatsPlace(); // Where the seat was at the last redraw,
let standing = seat; // and where it is once this page's own moves have arrived.
let asked = []; // Those moves, until a redraw shows them.
let pulled = false; // Something else has moved the seat, and the page has yet to follow.
let moving = Promise.resolve();
let drafted = [];
let unshown = {}; // Regions that were drawn for the GM in another scene than the one that is shown.

export const shownThread = () => shown;
export const isRunning = (thread) => places().some((place) => place.thread === thread);

/** Gives the thread in which something of this one shows. That of a scene which has ended is the open table's. */
export const homeOf = (thread) => (isRunning(thread) ? thread : OPEN_TABLE);
export const isShown = (thread) => thread === WHISPERS || homeOf(thread) === shown;

/** Gives the threads whose unread entries count for a tab. Whispers show in every tab, and count for the first. */
export const countedIn = (tab) => unreadThreads().filter((each) => homeOf(each) === tab);

function showTabs() {
  for (const tab of $("#threads").children) {
    const thread = Number(tab.dataset.key);
    const count = thread === shown ? 0 : countUnread(countedIn(thread));
    const draft = thread !== shown && drafted.includes(thread);
    set(tab, { ariaCurrent: String(thread === shown) });
    set($("b", tab), { textContent: count > 99 ? "99+" : `${count || ""}` });
    set($("small", tab), { textContent: draft ? "✎" : "" });
    const notes = [thread !== OPEN_TABLE && "private", count && `${count} unread`, draft && "with a draft"];
    tab.ariaLabel = [$("span", tab).textContent, ...notes].filter(Boolean).join(", ");
  }
}

function drawRegions(regions) {
  for (const [id, html] of Object.entries(regions)) attempt(() => patch(document.getElementById(id), parse(html)));
}

function showThread() {
  if (!seatGoesAlong() || seat === shown) {
    drawRegions(unshown);
    unshown = {};
  }
  showTabs();
  const [heading, tab] = [$("#scene > p > span"), $('#threads [aria-current="true"] > span')];
  if (heading && tab) set(heading, { textContent: tab.textContent });
  $("#scroll").classList.toggle("private", shown !== OPEN_TABLE);
  for (const each of document.querySelectorAll("#stage > .setting")) set(each, { hidden: Number(each.dataset.key) !== shown });
  for (const each of document.querySelectorAll("#card [data-in-thread]")) set(each, { hidden: Number(each.dataset.inThread) === shown });
}

/** A reload opens the thread that is shown, at its newest entry and not at a linked one. */
function keepInAddress() {
  const url = new URL(table.url, location);
  if (shown !== seat) url.searchParams.set("thread", shown);
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

export function showDrafts(threads) {
  drafted = threads;
  showTabs();
}

function show(thread) {
  const changed = thread !== shown;
  [shown, pulled] = [thread, false];
  showThread();
  keepInAddress();
  if (!changed) return;
  $('#threads [aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  raise("thread");
}

export const afterMoving = () => moving;

/** Brings the GM's seat to the scene that is shown, or throws `UserError`. */
export function standHere() {
  const move = moving.then(async () => {
    if (!seatGoesAlong() || standing === shown) return;
    const { thread, scene } = places().find((place) => place.thread === shown);
    asked.push(thread);
    standing = null; // If the answer is lost, the seat may be in either.
    const answer = await request(address("/do"), { verb: "enter", values: { name: scene } });
    if (!answer.ok) throw new UserError(answer.said);
    standing = thread;
  });
  moving = move.catch(() => {});
  return move;
}

export function goTo(thread) {
  standHere().catch(() => {}); // It runs after the next line. If it fails, the next command tries again.
  show(thread);
}

/** Follows the seat if something else has moved it, but never while the player is typing. */
export function followSeat() {
  if (!pulled || isWriting()) return;
  show(seat);
  raise("redrawn", "");
}

/**
 * Takes in a redraw: scenes may have begun or ended, and the seat may have moved. The header, the card and the sides
 * wait until the page shows the scene that they were drawn for, so that the whole page always shows one scene.
 */
export function redraw(regions) {
  for (const [id, html] of Object.entries(regions)) {
    if (id === "threads" || id === "composer-options") drawRegions({ [id]: html });
    else unshown[id] = html;
  }
  if (seat !== seatsPlace()) {
    seat = seatsPlace();
    const own = asked.indexOf(seat);
    asked = own < 0 ? [] : asked.slice(own + 1);
    if (own < 0) standing = seat;
    pulled = own < 0;
  }
  if (!isRunning(shown)) return goTo($("#composer textarea").value ? OPEN_TABLE : seat);
  if (pulled && !isWriting()) show(seat);
  showThread();
  keepInAddress();
}

onClick(".thread", (tab) => goTo(Number(tab.dataset.key)));
on("reading", showTabs);
goTo(shown);
$('#threads [aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "nearest" });

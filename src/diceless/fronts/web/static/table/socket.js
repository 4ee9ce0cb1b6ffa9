// The WebSocket. It receives new entries and redrawn regions, and sends commands, how far the player has read
// and which folds are open. The modules in company/ share it, through `tell` and the events that it raises.

import { $, on, painted, raise, set } from "../dom.js";
import { holdMoved, placeButtons } from "./moved_buttons.js";
import { announce } from "./notifications.js";
import { phone, shownPane } from "./panes.js";
import { attempt } from "./patch.js";
import { address, outsideStory, table } from "./server.js";
import { receive } from "./story/story.js";
import { redraw } from "./story/threads.js";
import { readMarks } from "./story/unread.js";

const RELOAD = 4403; // The seat is lost, or the server has been upgraded.
const [MARK_AFTER, MARKS_APART] = [300, 3000]; // Milliseconds.
const PATIENCE = 3000; // A socket that stays silent for so long may have died.
const FOR_ANSWER = 50; // The longest that news waits for the answer to a command.
let socket, retry, marking, holding;
let answered; // Takes the answer to the one command that is under way.
let received = Number(table.last);
let seen = "0"; // The read marks that were last sent.
let markedAt = -Infinity;
let attended = true;
let failures = 0;
let putOff = {}; // Regions that have come, and are still to be drawn.
let unfolded = "[]"; // The open folds that the server knows of. It draws what is in those alone.

const openFolds = () => JSON.stringify(outsideStory("[data-fold][open]").map((each) => each.dataset.fold).slice(-100));

function sendFolds() {
  if (unfolded !== openFolds() && socket?.readyState === WebSocket.OPEN) socket.send((unfolded = openFolds()));
}

export const tell = (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));

/** Gives a command's answer, or null if the socket cannot take it or fails. It may have been carried out even so. */
export function ask(command) {
  if (answered || !navigator.onLine || !table.live || socket.readyState !== WebSocket.OPEN) return null;
  socket.send(`!${JSON.stringify(command)}`);
  const late = setTimeout(connect, PATIENCE);
  return new Promise((resolve) => (answered = resolve)).finally(() => {
    clearTimeout(late);
    answered = null;
  });
}

function applyUpdate({ story, last, regions }) {
  const [focused, buttons] = [document.activeElement, placeButtons()];
  attempt(() => redraw(regions));
  if (!focused.isConnected) $("#dock").focus();
  const entries = attempt(() => receive(story, last)) ?? [];
  received = Math.max(received, ...entries.map((entry) => Number(entry.dataset.seq)));
  painted().then(() => announce(entries));
  sendFolds();
  raise("redrawn", story);
  holdMoved(buttons);
  failures = 0;
  set($("#offline"), { hidden: true });
  set(table, { live: "yes" });
}

/** On a phone, a command's result is painted before the panes that are out of view are redrawn. */
function applyInViewFirst({ story, last, regions }, pressed = false) {
  const hidden = pressed && phone.matches && shownPane() === "middle" ? ["stage", "board", "side"] : [];
  const all = Object.entries({ ...putOff, ...regions });
  putOff = Object.fromEntries(all.filter(([id]) => hidden.includes(id)));
  applyUpdate({ story, last, regions: Object.fromEntries(all.filter(([id]) => !hidden.includes(id))) });
  if (Object.keys(putOff).length) painted().then(() => applyInViewFirst({ story: "", last, regions: {} }));
}

function reconnectSoon() {
  $("#offline").hidden = ++failures < 2;
  retry = setTimeout(connect, Math.min(250 * 2 ** failures, 5000) * (0.5 + Math.random() / 2));
}

export function connect() {
  clearTimeout(retry);
  holding = clearTimeout(holding);
  answered?.(null);
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  unfolded = openFolds();
  socket = new WebSocket(address("/live", { after: received, unfolded, version: table.version }).href.replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  const updates = [];
  let first = true;
  let answer;
  function show() {
    holding = clearTimeout(holding);
    for (const update of updates.splice(0)) {
      applyInViewFirst(update, Boolean(answer));
      if (first) raise("connected", update.last);
      first = false;
    }
    if (answer === undefined || answer?.last > received) return;
    answered?.(answer);
    answer = undefined;
  }
  // A command's answer and its entries come in either order. Each waits for the other, so that the page changes once.
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(new TextDecoder().decode(data));
    if (message.company) return raise("company", message.company);
    if ("answered" in message) answer = message.answered;
    else updates.push(message);
    if (answered && answer === undefined) holding ??= setTimeout(show, FOR_ANSWER);
    else show();
  };
  socket.onclose = ({ code }) => {
    show();
    delete table.live;
    answered?.(null);
    raise("disconnected");
    if (code === RELOAD) location.reload();
    else reconnectSoon();
  };
}

/** Reconnects unless the socket soon delivers the feed up to `last`, since it may have died silently. */
export function expect(last) {
  setTimeout(() => received < last && connect(), PATIENCE);
}

function sendReadMark() {
  marking = null;
  if (!attended) return;
  const marks = readMarks();
  if (marks === seen || socket?.readyState !== WebSocket.OPEN) return;
  socket.send((seen = marks));
  markedAt = performance.now();
}

/** A page that has been left alone sends no read mark, or nobody would get a notice of what has scrolled by. */
export function setAttended(now) {
  attended = now;
  sendReadMark();
}

// In a burst of play, marks are sent some seconds apart. Leaving or hiding the page sends one at once.
const untilNextMark = () => Math.max(MARK_AFTER, markedAt + MARKS_APART - performance.now());
on("reading", () => (marking ??= setTimeout(sendReadMark, untilNextMark())));
addEventListener("pagehide", sendReadMark);
on("visibilitychange", () => {
  if (!document.hidden && socket?.readyState === WebSocket.CLOSED) connect();
  sendReadMark();
});
document.addEventListener("toggle", sendFolds, { capture: true });
addEventListener("online", connect);
addEventListener("pageshow", ({ persisted }) => persisted && connect());

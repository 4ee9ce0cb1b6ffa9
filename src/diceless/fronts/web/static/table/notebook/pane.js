// The notebook's pane: going from place to place in it, and keeping it up to date. "View as" uses this too.
// Each step is an entry in the browser's history, so a phone's Back gesture works as the Back button does.

import { $, on, parse, raise } from "../../dom.js";
import { showTimes } from "../../page.js";
import { phone, showPane, shownPane, widenNotebook } from "../panes.js";
import { patch } from "../patch.js";
import { UserError, address, request, table } from "../server.js";

export const pane = $("#notebook");
const LIST = { screen: "list" };
const REDRAWN = ["list", "page", "versions"]; // The other screens hold forms, which are left as their user has them.
let current = null; // The screen that is shown.
let turn = 0; // It rises with each step, so that an answer which is overtaken is dropped.
let refreshes = 0;
let pause;

export const place = () => current && { ...LIST, ...current.place };
export const digest = () => current?.digest;

/** The scripts that change the notebook are fetched when it is first opened, which keeps the table page light. */
const loadTools = () => Promise.all([import("./editor.js"), import("./arranging.js"), import("./importing.js")]);
const notLoaded = () => Promise.reject(new UserError("The notebook could not be loaded. Reload the page; your words are kept."));

async function read(asked) {
  const screen = await request(address("/notebook", { ...asked, ...(table.player && { player: table.player }) }));
  if (!table.player) await loadTools().catch(notLoaded);
  return screen;
}

export function say(text, kind = "") {
  const notice = $("[data-notice]", pane) ?? pane.appendChild(parse('<p role="status" data-notice></p>').firstChild);
  Object.assign(notice, { textContent: text, className: `notice ${kind}`, hidden: !text });
  if (text && notice.offsetParent) notice.scrollIntoView({ block: "nearest" });
}

/** Shows in the pane why something failed. */
export function report(error) {
  if (!(error instanceof UserError)) throw error;
  say(error.message, "bad");
}

/** Inline styles are blocked, so the server gives each pin's place as data. */
export function placePins() {
  for (const { style, dataset: { across, down } } of pane.querySelectorAll(".map-pin")) {
    Object.assign(style, { left: `${across}%`, top: `${down}%` });
    style.setProperty("--shift", `${-Math.max(Math.min(2 * across, 50), 2 * across - 100)}%`); // A label near an edge moves inward.
  }
}

function draw(screen, inPlace) {
  current = screen;
  const html = showTimes(parse(screen.html));
  if (inPlace) patch(pane, html);
  else pane.replaceChildren(html);
  for (const box of pane.querySelectorAll(".task > input, .task > p > input")) box.checked = box.defaultChecked;
  const search = $('[name="search"]', pane);
  if (search && !inPlace) search.value = place().search ?? "";
  widenNotebook(place().screen !== "list");
  placePins();
  raise("notebook");
}

const GONE = "That page is no longer there, or no longer shared with you.";

/** Shows a place. `note` is said there, and `under` is a heading to scroll to. `record` makes the step in the history. */
async function show(asked, { note, under, top = 0, focus = true }, record) {
  const mine = ++turn;
  const screen = await read(asked);
  if (mine !== turn) return;
  record(screen.place);
  pane.scrollTop = 0;
  draw(screen, false);
  pane.scrollTop = top;
  if (note || (screen.gone && place().screen === "list")) say(note ?? GONE, note ? "good" : "");
  if (focus && !pane.contains(document.activeElement)) ($("h2[tabindex]", pane) ?? pane).focus({ preventScroll: true });
  if (under) [...pane.querySelectorAll("[data-heading]")].find((each) => each.dataset.heading === under)?.scrollIntoView();
}

const remember = (changes) => history.replaceState({ ...history.state, ...changes }, "");

/** Steps to a place, from anywhere on the table page. The option `draft` names the one that an editor is to open. */
export async function go(asked, options = {}) {
  const [from, top] = [shownPane(), pane.scrollTop];
  const arrive = (notebook) => {
    remember({ pane: from, top });
    history.pushState({ notebook, draft: options.draft, pane: "notebook", steps: (history.state.steps ?? 0) + 1 }, "");
    current ??= { place: notebook };
    showPane("notebook");
  };
  await show(asked, options, arrive).catch((error) => {
    showPane("notebook");
    report(error);
  });
}

/** Shows a place instead of the present one. */
export const replace = (asked, options = {}) => show(asked, options, (notebook) => remember({ notebook, draft: options.draft })).catch(report);

let afterBack = null; // What to show instead of the earlier step's own place, and what to say there.

/** Leaves a form for a place, which takes over the step from which the form was opened. */
export function finish(asked, note) {
  if (!history.state?.steps) return replace(asked, { note });
  afterBack = { asked, note };
  history.back();
}

/** Reads the present screen again. A form stays, and is told of the screen that would replace it. */
export async function refresh() {
  const [mine, latest, was] = [turn, ++refreshes, place()];
  const redraw = REDRAWN.includes(was.screen);
  const screen = await read(was);
  // A step that was already on its way may have arrived meanwhile.
  if (mine !== turn || latest !== refreshes || JSON.stringify(was) !== JSON.stringify(place())) return;
  if ($("[data-unsent]", pane) || (screen.digest === current.digest && !redraw)) return; // A tick refreshes once it is sent.
  const same = (screen.place.screen ?? "list") === was.screen;
  if (!redraw && (same || $("[data-editor]", pane))) {
    current = { ...current, digest: screen.digest };
    return raise("outdated", screen);
  }
  const notice = $("[data-notice]:not([hidden])", pane)?.cloneNode(true);
  remember({ notebook: screen.place });
  draw(screen, same && redraw);
  if (screen.gone) say(GONE);
  else if (notice) $("[data-notice]", pane).replaceWith(notice);
}

async function search(words) {
  const mine = ++turn;
  const screen = await read({ ...place(), search: words, skip: 0 });
  if (mine !== turn) return;
  remember({ notebook: screen.place });
  draw(screen, true);
}

pane.addEventListener("input", ({ target }) => {
  if (target.name !== "search") return;
  clearTimeout(pause);
  pause = setTimeout(() => target.isConnected && search(target.value).catch(report), 200);
});

const depthOf = (state) => 2 * (state?.steps ?? 0) + Boolean(state?.tabbed);
let storyDepth = depthOf(history.state); // How far into the history the story was last shown.

/** Once its tab has brought the story back, a step back to the story would change nothing on a phone. */
function changesNothing(state) {
  const backward = depthOf(state) < storyDepth;
  storyDepth = depthOf(state);
  return backward && phone.matches && shownPane() === "middle" && state.pane === "middle" && !$("dialog[open]");
}

addEventListener("popstate", ({ state }) => {
  const { asked = state?.notebook ?? LIST, note } = afterBack ?? {};
  if (!afterBack && !state) return; // Such as a link to a part of the table page.
  if (!afterBack && changesNothing(state)) return history.back();
  for (const each of document.querySelectorAll("dialog[open]")) each.close();
  if (!afterBack && state.pane) showPane(state.pane);
  if (!current) return;
  replace(asked, { note, draft: state?.draft, top: afterBack ? 0 : state.top, focus: shownPane() === "notebook" });
  afterBack = null;
});

document.addEventListener("click", (event) => {
  const { target } = event;
  for (const menu of pane.querySelectorAll(".page-menu[open]")) menu.open = menu.contains(target);
  const link = target.closest("[data-page], #notebook :is([data-start], [data-go], [data-back])");
  if (!link || (link.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
  event.preventDefault();
  link.closest("dialog")?.close();
  const { page, under, start } = link.dataset;
  if (page) go({ screen: "page", title: page }, { under });
  else if (start) go({ screen: "new", title: start });
  else if (link.dataset.go) go(JSON.parse(link.dataset.go));
  else if (history.state?.steps) history.back();
  else replace(LIST);
});

pane.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && $(".page-menu[open]", pane);
  if (!menu) return;
  menu.open = false;
  $("summary", menu).focus();
});

// A reload comes back to the place that was open. These are read before threads.js tidies the address.
const [linked, left] = [new URLSearchParams(location.search).get("page"), history.state];

function drawFirst() {
  if (shownPane() === "notebook" && !current) replace(left?.notebook ?? LIST, { draft: left?.draft, focus: false });
}

on("pane", (name) => {
  remember({ pane: name });
  storyDepth = depthOf(history.state);
  drawFirst();
});
// The first try may have failed for want of a connection.
addEventListener("online", drawFirst);
on("connected", () => $("[data-notice]", pane) && drawFirst());

// On a phone, the first tab that hides the story is a step too, so that Back shows the story and does not leave the table.
function stepFromStory({ target }) {
  if (!phone.matches || target.value === "middle" || history.state?.steps || history.state?.tabbed) return;
  remember({ pane: "middle" });
  history.pushState({ ...history.state, tabbed: true }, "");
}
$(".panes").addEventListener("change", stepFromStory, { capture: true });

if (linked) go({ screen: "page", title: linked });
else if (left?.pane === "notebook") showPane("notebook");

// Sending a command, and showing the table's reply.

import { $, on, parse, raise } from "../dom.js";
import { speak } from "./notifications.js";
import { showPane } from "./panes.js";
import { address, request, newKey, outsideStory, sending } from "./server.js";
import { ask, expect } from "./socket.js";
import { standHere } from "./story/threads.js";
import { markRead } from "./story/unread.js";

const ASK_AFTER = 1000; // Milliseconds from losing an answer until the page asks whether the command arrived.
const reply = $("#reply");
// The turns that were awaited when the reply came, and that its buttons would answer, as a hint's do.
let answering = [];
let known = []; // All that was awaited when it came.

const verbsIn = (place) => [...place.querySelectorAll("[data-offer]")].map((each) => JSON.parse(each.dataset.offer).verb);
const awaited = () => [...document.querySelectorAll("#card .yours[data-key]")];
const moves = () => [...document.querySelectorAll("#card :is(.yours[data-key], .paused)")].map((each) => each.dataset.key);

function show(content, bad) {
  if (!content && reply.hidden) return;
  reply.hidden = !content;
  reply.classList.toggle("bad", bad);
  $("div", reply).replaceChildren(content || "");
  reply.scrollTop = 0;
  known = moves();
  const offered = verbsIn(reply);
  answering = awaited().filter((each) => verbsIn(each).some((verb) => offered.includes(verb))).map((each) => each.dataset.key);
  if (!content) return;
  showPane("middle");
  speak($("div", reply).textContent);
}

export const showReply = (content) => show(content, false);
export const showError = (why) => show(why, true);
export const clearReply = () => show(null, false);

/**
 * Gives the answer. Without one, `lost` is set: the command may have been carried out, so repeat it with its key.
 * `again` says that an earlier try went unanswered.
 */
export async function send(command, { quiet = false, again = false } = {}) {
  try {
    const answer = await sending(again, async () => {
      await standHere();
      // Its key makes a command safe to send a second time.
      return (command.key && (await ask(command))) || request(address("/do"), command);
    });
    expect(answer.last);
    markRead(answer.own);
    raise("acted", answer.own);
    if (!quiet) show(answer.reply && parse(answer.reply), false);
    return answer;
  } catch (error) {
    if (error.unsent) return { ok: false, said: error.message };
    setTimeout(raise, ASK_AFTER, "unanswered");
    return { ok: false, lost: true, said: error.message };
  }
}

export const hasArrived = (key) => request(address("/arrived"), { key }).catch(() => false);

/** Calls `resend` if the draft's unanswered command has arrived. That only fetches the answer, since its key is spent. */
export async function ifArrived(draft, resend) {
  const { unanswered } = draft;
  if (unanswered && (await hasArrived(unanswered.key)) && draft.unanswered === unanswered) await resend();
}

/**
 * Sends a draft's command. Until an answer comes, the draft keeps the key, and `words` for each try. If an earlier try
 * with other words turns out to have arrived, nothing is sent, and the answer's `earlier` lists those tries' words.
 */
export async function sendDraft(command, words, draft, save) {
  const { key, tries } = draft.unanswered ?? { key: newKey(), tries: [] };
  draft.unanswered = { key, tries: [...new Set([...tries, words])] };
  save();
  const answer = await send({ ...command, key }, { again: tries.length > 0 });
  if (answer.lost) return answer;
  delete draft.unanswered;
  if (!answer.ok) save(); // Otherwise the caller drops the draft.
  if (answer.arrived) return { ...answer, earlier: tries };
  return answer.reused ? sendDraft(command, words, draft, save) : answer;
}

/** Fills in the parts of the card or a form that are the reply to a command that only reads, such as the odds. */
export async function fillIn() {
  const box = outsideStory("[data-reads]").find((each) => !each.firstElementChild);
  if (!box) return;
  box.append(parse('<p class="soft">Working it out…</p>'));
  const { verb, values } = JSON.parse(box.dataset.reads);
  const answer = await request(address("/do"), { verb, values }).catch(() => ({}));
  box.replaceChildren(parse(answer.reply ?? ""));
  if (answer.reply) fillIn();
}

on("redrawn", () => {
  fillIn();
  if (answering.length && !awaited().some((each) => answering.includes(each.dataset.key))) clearReply();
  // Something long to read takes the card's room, so it makes way for a new move, or for the pause card.
  if ($(".overview, .panel", reply) && moves().some((key) => !known.includes(key))) clearReply();
});
$("#dock").addEventListener("keydown", ({ key }) => key === "Escape" && clearReply());
$(".dismiss", reply).addEventListener("click", () => {
  clearReply();
  $("#dock").focus();
});

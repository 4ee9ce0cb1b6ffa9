// Talking to this seat's part of the server, and what the browser keeps for the seat.

import { $ } from "../dom.js";

export const table = $("#middle").dataset;
const { database } = document.body.dataset;

const AROUND_STORY = [...document.querySelectorAll(".bar, #middle > :not(#scroll), main > section, #dialog")];

/** Finds elements without searching the story, which may be long. */
export const outsideStory = (selector) => AROUND_STORY.flatMap((part) => [...part.querySelectorAll(selector)]);

export function address(path, query = {}) {
  const url = new URL(table.url, location);
  url.pathname += path;
  for (const [name, value] of Object.entries({ seat: table.seat, database, ...query })) url.searchParams.set(name, value);
  return url;
}

/** An error whose message is for the player. */
export class UserError extends Error {}
export const UNREACHABLE = "The table could not be reached. Nothing is lost: try again.";
const UNANSWERED = "The table could not be reached for an answer, so this may have arrived, or may yet. Sending it again is safe.";
const OFFLINE = "This was not sent, since you were offline at the time. You can send it again.";

/** Gives the answer, or throws `UserError`. */
export async function request(url, body) {
  const options = { headers: { accept: "application/json" }, signal: AbortSignal.timeout(20000) };
  if (body) {
    Object.assign(options, { method: "POST", body: JSON.stringify(body) });
    options.headers["content-type"] = "application/json";
  }
  const unreachable = new UserError(body?.key ? UNANSWERED : UNREACHABLE);
  const response = await fetch(url, options).catch(() => Promise.reject(unreachable));
  if (response.ok) return response.json().catch(() => Promise.reject(unreachable));
  if (!response.headers.get("content-type")?.startsWith("text/plain")) throw unreachable;
  throw Object.assign(new UserError(await response.text()), { refused: response.status < 500 });
}

/** Runs what sends a change. Its error is `unsent` if nothing can have arrived. `again`: an earlier try went unanswered. */
export function sending(again, action) {
  const unsent = !navigator.onLine && !again; // The request is made even so, since the server may be on this computer.
  return action().catch((error) => {
    throw unsent && !("refused" in error) ? Object.assign(new UserError(OFFLINE), { unsent }) : error;
  });
}

export const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(16)).join("");

const seat = `${address("").pathname} ${table.seat}`;
export const storageKey = (name) => `${seat}@${database} ${name}`;
export const stored = (name) => JSON.parse(localStorage.getItem(storageKey(name)));

export function store(name, value) {
  if (value) localStorage.setItem(storageKey(name), JSON.stringify(value));
  else localStorage.removeItem(storageKey(name));
}

// Release 0.1.0's keys named no database.
for (const key of Object.keys(localStorage).filter((each) => each.startsWith(`${seat} `))) {
  localStorage.setItem(storageKey(key.slice(seat.length + 1)), localStorage.getItem(key));
  localStorage.removeItem(key);
}

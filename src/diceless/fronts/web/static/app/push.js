// This browser's subscription to pushes. The choice is kept in `localStorage.notices`, which signing out clears.

import { whileBusy } from "../dom.js";

const PATIENCE = 20000; // Milliseconds. A browser that cannot reach its push service may never answer.
const NO_SERVICE = "This browser could not reach its push service. Check that its settings allow one, and try again.";

/** Gives "enabled", "disabled", or why pushes cannot be had: "insecure", "install", "unable" or "blocked". */
export function state() {
  if (!isSecureContext) return "insecure";
  if (!(window.PushManager && window.Notification && navigator.serviceWorker)) {
    return navigator.standalone === false ? "install" : "unable"; // It is false in an iPhone's browsers.
  }
  if (Notification.permission === "denied") return "blocked";
  return Notification.permission === "granted" && localStorage.notices === "enabled" ? "enabled" : "disabled";
}

export function showState(within, shown = state()) {
  for (const part of within.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(shown);
}

/** Runs what a control does, and says how it went in the `role="status"` of `within`. */
export async function perform(within, action) {
  const say = (text, className = "") => Object.assign(within.querySelector('[role="status"]'), { hidden: !text, className, textContent: text });
  await whileBusy(within, () => action().then(say, (error) => say(error.message, "notice bad")));
}

export async function ask(path, fields) {
  const options = { headers: { accept: "application/json" }, ...(fields && { method: "POST", body: new URLSearchParams(fields) }) };
  const unreachable = new Error("The server cannot be reached. Try again in a moment.");
  const answer = await fetch(`/push${path}`, options).catch(() => Promise.reject(unreachable));
  if (answer.ok) return answer;
  throw answer.headers.get("content-type")?.startsWith("text/plain") ? new Error(await answer.text()) : unreachable;
}

async function subscriptionFor(key) {
  const { pushManager } = await navigator.serviceWorker.ready;
  const bytes = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt());
  const old = await pushManager.getSubscription();
  if (old && String(new Uint8Array(old.options.applicationServerKey)) === String(bytes)) return old;
  await old?.unsubscribe(); // Another server's, which was once at this address.
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytes });
}

async function subscribe() {
  const { key } = await (await ask("")).json();
  const tooLate = new Promise((_, reject) => setTimeout(reject, PATIENCE));
  const subscription = await Promise.race([subscriptionFor(key), tooLate]).catch(() => Promise.reject(new Error(NO_SERVICE)));
  const { endpoint, keys } = subscription.toJSON();
  await ask("", { endpoint, ...keys });
}

/** Call it straight from a click: Safari asks for permission only then. */
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("The browser did not allow notices.");
  await subscribe();
  localStorage.notices = "enabled";
}

export async function turnOff() {
  await ask("/stop", {});
  localStorage.notices = "disabled";
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
}

/** The browser may have renewed its subscription, or signed in anew, since the server was last told. */
export const keepCurrent = async () => void (state() === "enabled" && (await subscribe()));

// Shows pushes, opens what they lead to, and says so when the server is out of reach. It stores nothing.
// pages/account/installing.py serves it, and defines STATIC and OFFLINE_PAGE before this line.

const STARTING_PLACE = /^\/(app|t\/[^/]+)?$/;
const PROXY_WITHOUT_SERVER = [502, 504, 530];

addEventListener("install", (event) => {
  event.addRoutes?.({ condition: { requestMode: "cors" }, source: "network" }); // A page's own requests need not wait for this worker.
  skipWaiting();
});
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode !== "navigate" || request.method !== "GET" || !STARTING_PLACE.test(new URL(request.url).pathname)) return;
  const offline = () => new Response(OFFLINE_PAGE, { status: 503, headers: { "content-type": "text/html; charset=utf-8" } });
  event.respondWith(fetch(request).then((answer) => (PROXY_WITHOUT_SERVER.includes(answer.status) ? offline() : answer), offline));
});

/** Every push must be shown, or the browser ends the subscription. */
async function show({ title, body, url, tag }) {
  // An iPhone keeps both of two notices with one tag.
  for (const earlier of await registration.getNotifications({ tag }).catch(() => [])) earlier.close();
  const pictures = { icon: `${STATIC}/app/icon-192.png`, badge: `${STATIC}/app/badge-96.png` };
  await registration.showNotification(title, { body, tag, renotify: true, data: url, ...pictures });
}

addEventListener("push", (event) => event.waitUntil(show(event.data.json())));

/** Uses a window that is at that table, or else the one that was last used, or else a new one. */
async function openPlace(path) {
  const url = new URL(path, location);
  const windows = await clients.matchAll({ type: "window" });
  const chosen = windows.find((each) => new URL(each.url).pathname === url.pathname) ?? windows[0];
  if (!chosen) return clients.openWindow(url.href);
  await chosen.focus().catch(() => {});
  return chosen.navigate(url.href).catch(() => clients.openWindow(url.href));
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPlace(event.notification.data));
});

/** A browser may replace its subscription while no page is open. */
async function renew({ oldSubscription, newSubscription }) {
  if (!newSubscription && !oldSubscription) return;
  const { endpoint, keys } = (newSubscription ?? (await registration.pushManager.subscribe(oldSubscription.options))).toJSON();
  await fetch("/push", { method: "POST", body: new URLSearchParams({ endpoint, ...keys }) });
}

addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew(event)));

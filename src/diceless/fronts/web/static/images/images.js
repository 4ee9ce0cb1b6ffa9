// Pictures on a table's pages: a tap enlarges one, and every `<textarea data-pictures>` can take them.

import { make, onClick } from "../dom.js";
import { attach } from "./attach.js";

function enlarge(link) {
  const small = link.querySelector("img");
  const { alt } = small;
  const image = make("img", { src: link.href, alt });
  const pins = [...(link.closest(".map")?.querySelectorAll("a[data-page]") ?? [])].map((pin) => pin.cloneNode(true));
  const shown = pins.length ? make("span", { className: link.closest(".map").className }, image, ...pins) : image;
  shown.style.setProperty("--shape", small.getAttribute("width") / small.getAttribute("height"));
  const zoom = make("button", { textContent: "Zoom in" });
  const close = make("button", { textContent: "Close", autofocus: true, onclick: () => dialog.close() });
  const frame = make("div", { className: "frame", tabIndex: 0, role: "group", ariaLabel: "The picture" }, shown);
  const dialog = make("dialog", { className: "enlarged", ariaLabel: alt }, frame, make("footer", {}, make("p", { textContent: alt }), zoom, close));
  /** Keeps the point that was tapped in the middle. */
  function toggle(x = 0.5, y = 0.5) {
    zoom.textContent = frame.classList.toggle("zoomed") ? "Zoom out" : "Zoom in";
    frame.scrollTo(x * image.width - frame.clientWidth / 2, y * image.height - frame.clientHeight / 2);
  }
  zoom.onclick = () => toggle();
  frame.onclick = ({ target, offsetX, offsetY }) => (target === image ? toggle(offsetX / image.width, offsetY / image.height) : dialog.close());
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

onClick("a.picture", (link, event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!link.classList.contains("missing")) enlarge(link);
});

/** A picture that does not load shrinks to its description. */
function mark(image) {
  const holder = image.closest?.(".picture");
  if (!holder || !image.complete || !image.currentSrc) return;
  if (holder.classList.toggle("missing", !image.naturalWidth)) holder.dataset.alt = image.alt;
}
for (const type of ["error", "load"]) document.addEventListener(type, ({ target }) => mark(target), true);
document.querySelectorAll(".picture img").forEach(mark);

// The story is not searched, since it may be long.
const places = [...document.querySelectorAll("#dock, #notebook, #dialog, main.page")];
const attachAll = () => places.forEach((place) => place.querySelectorAll("textarea[data-pictures]").forEach(attach));
const additions = new MutationObserver(attachAll);
for (const place of places) additions.observe(place, { childList: true, subtree: true });
attachAll();

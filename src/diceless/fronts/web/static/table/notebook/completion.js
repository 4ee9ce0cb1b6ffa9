// Completing a page's name: after "[[" in a post or a page, and in any field that has `data-titles`.

import { $, intercept, make, onClick } from "../../dom.js";
import { address, request } from "../server.js";
import { type } from "./typing.js";

const LINKS_IN = '[data-links], #composer textarea, #form textarea';
const list = $("main").appendChild(make("div", { id: "page-names", role: "listbox", ariaLabel: "Pages", popover: "manual" }));
let field, pause, asking;

/** Gives the name that is being typed at the caret, with the range that a chosen one replaces, or null. */
function begun(target) {
  if (target.matches("[data-titles]")) return { text: target.value, start: 0, end: target.value.length };
  if (!target.matches(LINKS_IN)) return null;
  const { value, selectionEnd: at } = target;
  const text = value.slice(Math.max(at - 100, 0), at).match(/\[\[([^[\]|\n]*)$/)?.[1];
  const rest = value.slice(at, at + 100).match(/^[^[\]|\n]*(?=\||\]\])(\]\])?/);
  const labelled = rest && !rest[1];
  if (text === undefined || (rest && rest[0] !== "]]" && !labelled)) return null;
  return { text, start: at - text.length, end: at + (rest?.[0] === "]]" ? 2 : 0), closing: rest?.[0] === "" ? "" : "]]" };
}

function close() {
  clearTimeout(pause);
  list.hidePopover();
  for (const name of ["aria-activedescendant", "aria-controls"]) field?.removeAttribute(name);
  asking = null;
}

function select(option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function choose({ dataset: { name } }) {
  const found = begun(field);
  if (found) type(field, name + (found.closing ?? ""), found.start, found.end);
  close();
}

/** Gives the top and bottom of the line that is being typed. No browser tells, so a hidden copy of the text is measured. */
function typedLine() {
  const box = field.getBoundingClientRect();
  if (!field.matches("[data-links]")) return [box.top, box.bottom];
  const [style, copy] = [getComputedStyle(field), make("div", { textContent: field.value.slice(0, field.selectionEnd) })];
  for (const name of ["fontFamily", "fontSize", "lineHeight", "paddingTop", "paddingLeft", "paddingRight"]) copy.style[name] = style[name];
  Object.assign(copy.style, { position: "fixed", visibility: "hidden", whiteSpace: "pre-wrap", width: `${field.clientWidth}px` });
  const bottom = box.top + document.body.appendChild(copy).offsetHeight - field.scrollTop;
  copy.remove();
  return [bottom - parseFloat(style.lineHeight), bottom];
}

/** Puts the list below the line, or above it if a phone's keyboard or the screen's edge leaves more room there. */
function position() {
  const [[top, bottom], box] = [typedLine(), field.getBoundingClientRect()];
  const [above, below] = [top - visualViewport.offsetTop, visualViewport.offsetTop + visualViewport.height - bottom];
  const up = below < 200 && above > below;
  const px = (pixels) => `${pixels}px`;
  const sizes = { width: px(Math.min(Math.max(box.width, 240), 380)), maxHeight: px(Math.min((up ? above : below) - 12, 260)) };
  Object.assign(list.style, sizes, { left: px(box.left), top: px(up ? top - 4 : bottom + 4), translate: up ? "0 -100%" : "" });
}

const option = ({ name, about }, at) =>
  make("div", { id: `page-name-${at}`, role: "option", dataset: { name } }, make("span", { textContent: name }), make("small", { textContent: about }));

async function suggest({ text, closing }) {
  const mine = (asking = request(address("/notebook/titles"), { text }).catch(() => []));
  const pages = (await mine).filter((page) => page.linkable || closing === undefined);
  if (mine !== asking) return;
  if (!pages.length || document.activeElement !== field) return close();
  list.replaceChildren(...pages.map(option));
  position();
  list.showPopover();
  field.setAttribute("aria-controls", list.id);
  select(list.firstChild);
}

document.addEventListener("input", ({ target }) => {
  const found = begun(target);
  if (!found || target !== field) close();
  if (!found) return;
  field = target;
  clearTimeout(pause);
  pause = setTimeout(() => suggest(found), 80);
});

// Enter must not also send the composer's post, nor Escape close a form.
intercept("keydown", (event) => {
  if (!list.matches(":popover-open") || !begun(field) || event.shiftKey || event.ctrlKey || event.metaKey) return false;
  const [{ key }, selected] = [event, $('[aria-selected="true"]', list)];
  if (key === "Enter" || key === "Tab") choose(selected);
  else if (key === "ArrowDown") select(selected.nextSibling ?? list.firstChild);
  else if (key === "ArrowUp") select(selected.previousSibling ?? list.lastChild);
  else if (key === "Escape") close();
  else return false;
  return true;
});

list.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus, and a phone its keyboard.
onClick("[data-name]", choose, list);
document.addEventListener("focusout", ({ target }) => target === field && close());
document.addEventListener("pointerdown", ({ target }) => asking && !list.contains(target) && close());

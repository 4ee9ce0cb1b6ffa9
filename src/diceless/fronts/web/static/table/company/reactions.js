// Reactions: a choice of them in each post's menu, and under the post those that it has been given.

import { $, make, on, onClick } from "../../dom.js";
import { address, request, table } from "../server.js";
import { tell } from "../socket.js";
import { held } from "../story/entries.js";
import { nameOf } from "./presence.js";

const AT_ONCE = 500;
const [scroll, me] = [$("#scroll"), Number(table.seat)];
const given = new Map(); // By a post's label: for each reaction's name, the seats that gave it.
const asked = new Set();
let emoji = {};
let connectedAt = 0; // The end of the feed when the socket opened. Later posts' reactions all come unasked.

const labelOf = (post) => post.id.slice(1);
const seatsOf = (post, name) => given.get(labelOf(post))?.[name] ?? new Set();
const menuOf = (post) => $(".by .entry-menu > div", post); // An erased post has none.

function button(post, name, counted) {
  const seats = seatsOf(post, name);
  const who = [...seats].map((seat) => (seat === me ? "you" : nameOf(seat))).join(", ");
  const label = name[0].toUpperCase() + name.slice(1) + (counted ? `: ${who}` : "");
  const textContent = counted ? `${emoji[name]} ${seats.size}` : emoji[name];
  return make("button", { textContent, title: label, ariaLabel: label, ariaPressed: seats.has(me), dataset: { reaction: name } });
}

/** Draws a post's reactions, and keeps the focus and what is being read where they are. */
function draw(post) {
  const old = $(":scope > .reactions", post);
  const names = menuOf(post) ? Object.keys(emoji).filter((name) => seatsOf(post, name).size) : [];
  if (!old && !names.length) return;
  const [height, focused] = [scroll.scrollHeight, old?.contains(document.activeElement) && document.activeElement.dataset.reaction];
  const atEnd = scroll.scrollTop + scroll.clientHeight > height - 8;
  const above = post.getBoundingClientRect().bottom < scroll.getBoundingClientRect().top;
  const top = scroll.scrollTop;
  old?.remove();
  if (names.length) post.append(make("div", { className: "reactions" }, ...names.map((name) => button(post, name, true))));
  scroll.scrollTop = top + (atEnd || above ? scroll.scrollHeight - height : 0);
  if (focused) ($(`:scope > .reactions [data-reaction="${focused}"]`, post) ?? $("summary", post))?.focus({ preventScroll: true });
}

/** Draws posts that have come onto the page, and asks for the reactions of those that are older than the socket. */
function welcome(entries) {
  const posts = entries.filter((entry) => entry.matches(".post"));
  posts.forEach(draw);
  const unknown = posts.filter((post) => Number(post.dataset.seq) <= connectedAt && !asked.has(post.id));
  for (const post of unknown) asked.add(post.id);
  while (unknown.length) {
    const wanted = { public: [], private: [] };
    for (const post of unknown.splice(-AT_ONCE)) {
      if (post.matches(".private")) wanted.private.push(Number(post.dataset.seq));
      else wanted.public.push(Number(labelOf(post)));
    }
    tell({ posts: wanted });
  }
}

on("connected", (last) => {
  connectedAt = last;
  given.clear();
  asked.clear();
  welcome(held);
});

on("company", (news) => {
  emoji = news.emoji ?? emoji;
  for (const { entry, seat, name, given: added } of news.reactions ?? []) {
    if (!given.has(entry)) given.set(entry, {});
    const seats = (given.get(entry)[name] ??= new Set());
    if (added) seats.add(seat);
    else seats.delete(seat);
  }
  for (const label of new Set(news.reactions?.map(({ entry }) => entry))) {
    const post = document.getElementById(`e${label}`);
    if (post) draw(post);
  }
});

on("entries", welcome);

onClick("#story .post .entry-menu > summary", (summary) => {
  const post = summary.closest(".post");
  $(".reactions", menuOf(post))?.remove();
  const choices = Object.keys(emoji).map((each) => button(post, each, false));
  menuOf(post).prepend(make("div", { className: "reactions", role: "group", ariaLabel: "React" }, ...choices));
});

onClick("[data-reaction]", (pressed) => {
  const [post, name] = [pressed.closest(".post"), pressed.dataset.reaction];
  pressed.closest(".entry-menu")?.firstChild.focus();
  pressed.closest(".entry-menu")?.removeAttribute("open");
  request(address("/react"), { entry: labelOf(post), name, given: !seatsOf(post, name).has(me) });
});

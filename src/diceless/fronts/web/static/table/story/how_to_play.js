// A newcomer's "How to play", at the foot of the story. It is shown once for each game, when a player has a character,
// and gives way to play.

import { $, on, onClick } from "../../dom.js";

const scroll = $("#scroll");
const offered = $("template#first-visit");
const key = `how to play ${document.body.dataset.game}`;

function show() {
  const card = offered?.content.firstElementChild;
  if (!card || localStorage.getItem(key) || $("#card [data-needs-character]")) return;
  $("details", card).open = !$("#card .yours"); // A move needs the story that leads up to it.
  localStorage.setItem(key, "shown");
  scroll.append(card);
  scroll.scrollTop = scroll.scrollHeight;
  const done = () => card.remove();
  $("button", card).addEventListener("click", () => {
    done();
    scroll.focus();
  });
  $("#dock").addEventListener("submit", done);
  onClick("[data-offer]", done);
  // New entries come above it, so it folds to a line to let them be seen.
  on("redrawn", (story) => story && ($("details", card).open = false));
}

show();
on("redrawn", show);

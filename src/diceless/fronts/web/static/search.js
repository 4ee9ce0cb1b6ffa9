// Marks the words that were searched for, where the results have them as typed, in any case.

import { $, make } from "./dom.js";

const words = $('[name="q"]').defaultValue.match(/[^\s"“”]+/g) ?? [];
const sought = new RegExp(`(${words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|")})`, "i");

for (const element of words.length ? document.querySelectorAll(":is(.found .said, .page-rows span), :is(.found .said, .page-rows span) *") : []) {
  for (const text of [...element.childNodes].filter((node) => node instanceof Text)) {
    text.replaceWith(...text.data.split(sought).map((piece, at) => (at % 2 ? make("mark", { textContent: piece }) : piece)));
  }
}

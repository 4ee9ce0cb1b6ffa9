// The presets for the ranks of a Karma NPC. One sets the rank for everything, and leaves the exceptions as typed.

const items = (list) => list.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/).map((item) => item.trim()).filter(Boolean);
const kind = (item) => (/^karma\b|^mook$/i.test(item) ? "pool" : /\s/.test(item) ? "exception" : "rank");

export default function (presets) {
  const input = presets.closest(".field").querySelector("input");
  const buttons = [...presets.querySelectorAll("button")];
  const inUse = (button) => items(button.dataset.preset).every((item) => items(input.value).includes(item));
  const mark = () => buttons.forEach((button) => (button.ariaPressed = inUse(button)));

  presets.addEventListener("click", ({ target }) => {
    if (!buttons.includes(target)) return;
    const wanted = items(target.dataset.preset);
    const replaced = [...wanted, ...buttons.filter(inUse).flatMap((button) => items(button.dataset.preset))].map(kind);
    input.value = [...wanted, ...items(input.value).filter((item) => !replaced.includes(kind(item)))].join(", ");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  input.addEventListener("input", mark);
  mark();
}

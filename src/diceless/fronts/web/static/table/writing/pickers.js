// The browser's own date and time pickers, beside a field that may hold a moment. The server reads only the field.

import { $, set } from "../../dom.js";

const MOMENT = /^(\d{4}-\d\d-\d\d)? ?(\d\d:\d\d)?(?: (.+))?$/;

const partsOf = (pickers) => [$("[name]", pickers.closest(".field")), ...pickers.querySelectorAll("input")];

/** If `target` is a picker, writes what is picked in its field. */
export function copyPicked(target) {
  const pickers = target.closest(".pickers");
  if (!pickers) return;
  const [field, day, time] = partsOf(pickers);
  field.value = `${day.value} ${time.value}`.trim();
}

/** Shows each field's moment in its pickers, or empties them if it holds anything else. */
export function showPicked(within) {
  for (const pickers of within.querySelectorAll(".pickers")) {
    const [field, ...inputs] = partsOf(pickers);
    const [, day, time, zone] = MOMENT.exec(field.value) ?? [];
    const values = !zone || zone === pickers.dataset.zone ? [day, time] : [];
    // Setting even the same value would wipe a half-typed one.
    inputs.forEach((input, index) => set(input, { value: values[index] ?? "" }));
  }
}

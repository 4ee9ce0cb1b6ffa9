// Reading a form's controls, and putting a draft back into them.

export const controls = (within) => [...within.querySelectorAll("[name]")];
export const ticks = (control) => control.type === "radio" || control.type === "checkbox";
const isFlag = (control) => "flag" in control.dataset;

/** Gives the values by name. Checkboxes and hidden fields make lists. */
export function read(among) {
  const given = {};
  for (const control of among) {
    const { name, value, type, checked } = control;
    const picked = checked || !ticks(control) ? value : null;
    if (isFlag(control)) given[name] = checked;
    else if (type === "checkbox" || type === "hidden") given[name] = [...(given[name] ?? []), picked].filter(Boolean);
    else if (picked !== null) given[name] = picked;
  }
  return given;
}

function firstValue(control) {
  if (!control.options) return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0]).value;
}

/** Does a control differ from how the server drew it? */
export const changed = (control) =>
  ticks(control) ? control.checked !== control.defaultChecked : control.value !== firstValue(control);

/** Shows `values`, and elsewhere what the server drew. `started` holds the lists that `values` were changed from. */
export function write(among, values, started = {}) {
  for (const control of among) {
    const { name, type } = control;
    let value = values[name];
    if (type === "hidden") continue;
    if (isFlag(control)) control.checked = value ?? control.defaultChecked;
    else if (type === "radio") {
      // A choice that is no longer offered becomes no choice. Inside `data-redraws`, the server has already applied the draft.
      const decided = value === undefined || control.closest("[data-redraws]");
      control.checked = decided ? control.defaultChecked : control.value === value;
    } else if (type === "checkbox") {
      const ticked = value?.includes(control.value);
      control.checked = !value || ticked === started[name]?.includes(control.value) ? control.defaultChecked : ticked;
    } else if (control.value !== (value ??= firstValue(control))) control.value = value;
    if (changed(control) && control.closest("details")) control.closest("details").open = true;
  }
}

// Karma's forms for an NPC and for editing a sheet. Only what was changed is sent, so whatever else has happened stays.

const changed = (control) =>
  control.options ? control.selectedIndex !== Math.max([...control.options].findIndex((each) => each.defaultSelected), 0) : control.value !== control.defaultValue;
const quoted = (name) => (/["“”]/.test(name) ? name : `"${name}"`);

function heldTrait(row) {
  const [name, rank] = [quoted(row.dataset.trait), row.querySelector("[data-rank]")];
  if (rank.value === "none") return [`${name} none`];
  const edited = (selector) => [...row.querySelectorAll(selector)].filter((each) => changed(each) && each.value);
  const labels = edited("[data-label]").map((each) => `(${each.value})`);
  const counts = edited("[data-count]").map((each) => `${name} ${each.dataset.count} ${each.value}`);
  return changed(rank) || labels.length ? [[name, ...labels, rank.value].join(" "), ...counts] : counts;
}

function newTrait(row) {
  const [name, rank, kind] = [...row.querySelectorAll("[name]")].map((each) => each.value.trim());
  const base = row.closest("form").elements["~base"];
  return name ? [`${quoted(name)} (${kind}) ${rank || (base.item(base.selectedIndex + 1) ?? base).value}`] : [];
}

export default function (form) {
  const all = (selector) => [...form.querySelectorAll(selector)];
  const sent = form.querySelector("[data-sent]");
  const empty = sent.firstChild;
  const overall = all('[name="~base"], [name="~karma"]');

  function compose() {
    const items = [
      ...all("[data-item]").filter(changed).map((each) => `${each.dataset.item} ${each.value}`.trim()),
      ...all("[data-trait]").flatMap(heldTrait),
      ...all("[data-new-trait]").flatMap(newTrait),
      ...all("[data-switch]:checked").map((each) => each.dataset.switch),
    ];
    sent.replaceChildren(empty, ...items.map((value) => Object.assign(empty.cloneNode(), { value })));
    for (const preset of all("[data-preset]")) preset.ariaPressed = preset.dataset.preset === overall.map((each) => each.value).join(" ");
  }

  form.addEventListener("click", ({ target }) => {
    if (!target.dataset.preset) return;
    target.dataset.preset.split(" ").forEach((value, at) => (overall[at].value = value));
    overall[0].dispatchEvent(new Event("input", { bubbles: true }));
  });
  form.addEventListener("input", compose);
  compose();
}

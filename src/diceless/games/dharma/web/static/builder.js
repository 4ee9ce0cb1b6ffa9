// Dharma's form for a new character.

const $ = (selector, within) => within.querySelector(selector);

/** Ticks a legal set of qualities for the background, until the player picks their own. */
export default function (marker) {
  const form = marker.closest("form");
  const allowances = JSON.parse(marker.dataset.allowances);
  const boxes = (kind) => [...form.querySelectorAll(`[data-kind="${kind}"] input`)];
  const ticked = () => [...form.querySelectorAll('[name="qualities"]:checked')];
  let picks = ticked(); // Oldest first: a pick too many pushes the oldest of its kind out.
  let own = picks.length > 0;
  let nature = $('[name="nature"]:checked', form).value;
  const setAside = {}; // What was picked for each nature, for a player who goes back to it.

  function update({ target }) {
    if (target.name === "nature") {
      setAside[nature] = { picks, own };
      nature = target.value;
      ({ picks, own } = setAside[nature] ?? { picks, own: false });
    }
    const { choose, from_background: fromBackground } = allowances[nature];
    const background = $('[name="background"]:checked', form)?.closest("[data-attainment]").dataset;
    if (target.name === "qualities") picks = [...picks.filter((each) => each !== target), target].filter((each) => each.checked);
    own ||= target.name === "qualities";
    for (const [kind, wanted] of Object.entries(choose)) {
      const all = boxes(kind);
      for (const box of all) box.disabled = kind === fromBackground && box.value === background?.[kind];
      let held = picks.filter((each) => all.includes(each) && !each.disabled);
      if (background && !own) {
        const from = all.findIndex((each) => each.value === background[kind]);
        held = [...all.slice(from), ...all.slice(0, from)].filter((each) => !each.disabled).slice(0, wanted);
      }
      held = held.slice(-wanted);
      picks = [...picks.filter((each) => !all.includes(each)), ...held];
      for (const box of all) box.checked = held.includes(box);
      $(`[data-kind="${kind}"] legend small`, form).textContent = `${held.length} of ${wanted} chosen`;
    }
  }

  form.addEventListener("input", update);
  update({ target: form });
}

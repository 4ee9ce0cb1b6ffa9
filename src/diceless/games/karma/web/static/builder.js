// Karma's builder. It turns its steps into the lists that the command takes; the server says what is still illegal.

export default function (builder) {
  const { ranks, groups, group_ranks: groupRanks, total } = JSON.parse(builder.dataset.builder);
  const all = (selector) => [...builder.querySelectorAll(selector)];
  const slider = (attribute) => builder.querySelector(`[name="~${attribute}"]`);
  const places = all("[data-place]");
  let order = places.map((place) => place.value);

  /** Gives each Attribute with the rank that the order and the stronger of its pair give it. */
  const dealt = () =>
    order.flatMap((group, place) => {
      const stronger = builder.querySelector(`[name="~${group}"]:checked`).value;
      return groups[group].map((attribute) => [attribute, groupRanks[place][attribute === stronger ? 0 : 1]]);
    });
  const measure = () => Object.fromEntries(dealt().map(([attribute, rank]) => [attribute, slider(attribute).value - rank]));
  let shifts = measure(); // Kept apart from the sliders, which stop at their ends.

  function deal(changed) {
    // A group that is moved swaps with the one in its new place.
    const from = order.indexOf(changed.value);
    if (places.includes(changed)) places[from].value = order[places.indexOf(changed)];
    order = places.map((place) => place.value);
    for (const [attribute, rank] of dealt()) slider(attribute).value = rank + shifts[attribute];
  }

  function compose() {
    const sliders = all('[type="range"]');
    for (const each of sliders) {
      const rank = (each.ariaValueText = ranks[each.value]);
      each.parentNode.querySelector("strong").textContent = rank;
      each.nextElementSibling.value = `${each.name.slice(1)} ${rank}`;
    }
    const spare = total - sliders.reduce((sum, each) => sum + Number(each.value), 0);
    for (const tally of all("[data-tally]")) {
      tally.textContent = spare ? `${Math.abs(spare)} ${spare > 0 ? "to spend" : "too many"}` : "adds up";
      tally.classList.toggle("bad", spare !== 0);
    }
    for (const row of all(".trait")) {
      const [name, kind, sent] = row.querySelectorAll("[name]");
      sent.value = name.value.trim() && `${name.value.trim()} (${kind.value}) ${row.dataset.rank}`;
    }
  }

  builder.addEventListener("input", ({ target }) => {
    if (target.matches('[data-place], .thirds [type="radio"]')) deal(target);
    if (target.type === "range") shifts = measure();
    // As a Skill, Wealth would afford as much, without the GM's approval.
    if (target.matches(".trait input") && /^\s*wealth\s*$/i.test(target.value)) target.nextElementSibling.value = "merit";
    compose();
  });
  // Enter goes on to the next step, where it would have sent half a character.
  builder.addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey } = event;
    const stops = all('input:not([type]), textarea, [name="~First"]').filter((each) => each.checkVisibility());
    if (key !== "Enter" || ctrlKey || metaKey || !target.matches("input:not([type]), textarea")) return;
    event.preventDefault();
    (stops[stops.indexOf(target) + 1] ?? target.form.querySelector(".finish button")).focus();
  });
  compose();
}

// Dharma's two long forms: the one that makes a character, and the one that starts a challenge.

import { parse, patch } from "./patch.js";
import { $, address, ask } from "./server.js";

/** It ticks a legal set of qualities for the background, until the player picks their own. */
function builder(form, bonus) {
  const boxes = (kind) => [...form.querySelectorAll(`[data-kind="${kind}"] input`)];
  const ticked = () => [...form.querySelectorAll('[name="qualities"]:checked')];
  let picks = ticked(); // Oldest first: a pick too many pushes the oldest of its kind out.
  let own = picks.length > 0;

  function settle({ target }) {
    const awake = $('[name="nature"]:checked', form).value === "awake";
    const kinds = awake ? ["attainment", "attachment"] : ["attachment", "attainment"];
    const background = $('[name="background"]:checked', form)?.closest("[data-attainment]").dataset;
    if (target.name === "qualities") picks = [...picks.filter((each) => each !== target), target].filter((each) => each.checked);
    own = target.name === "qualities" || (own && target.name !== "nature");
    kinds.forEach((kind, other) => {
      const all = boxes(kind);
      const wanted = (other ? 1 : 3) + (kind === bonus);
      for (const box of all) box.disabled = Boolean(other) && box.value === background?.[kind];
      let held = picks.filter((each) => all.includes(each) && !each.disabled);
      if (background && !own) {
        const from = all.findIndex((each) => each.value === background[kind]);
        held = [...all.slice(from), ...all.slice(0, from)].filter((each) => !each.disabled).slice(0, wanted);
      }
      held = held.slice(-wanted);
      picks = [...picks.filter((each) => !all.includes(each)), ...held];
      for (const box of all) box.checked = held.includes(box);
      $(`[data-kind="${kind}"] legend small`, form).textContent = `${held.length} of ${wanted} chosen`;
    });
  }

  form.addEventListener("input", settle);
  settle({ target: form });
}

/** The server redraws the questions after each answer, so that only legal openings and choices are ever shown. */
function challenge(form, questions) {
  let asking;

  async function redraw(changed) {
    const data = new FormData(form);
    const values = { ...Object.fromEntries(data), against: data.getAll("against"), beside: data.getAll("beside") };
    if (changed === "direction") delete values.technique;
    const mine = (asking = ask(address("/form"), { verb: "challenge", values: changed === "actor" ? { actor: values.actor } : values }));
    const answer = await mine.catch(() => null);
    const fresh = answer && mine === asking && $(".questions", parse(answer.form));
    if (!fresh) return;
    patch(questions, fresh);
    for (const each of questions.querySelectorAll("input")) each.checked = each.defaultChecked;
    form.dispatchEvent(new Event("input", { bubbles: true }));
  }

  questions.addEventListener("input", ({ target }) => redraw(target.name));
  if ([...questions.querySelectorAll("input")].some((each) => each.checked !== each.defaultChecked)) redraw();
}

export default function (marker) {
  const form = marker.closest("form");
  const questions = $(".questions", form);
  if (questions) challenge(form, questions);
  else builder(form, marker.dataset.bonus);
}

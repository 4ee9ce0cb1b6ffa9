// The GM's Ask switch, and the choice of whom. A draft's `asks` is absent while the switch is off, and lists the
// chosen players while it is on. With none chosen, everyone is asked.

import { $, buttonsIn, set } from "../../dom.js";

const row = $("#asking");

/** Gives the names of the players who can be asked in a thread: none, unless this is the GM's page. */
const playersIn = (thread) => JSON.parse($("#ask")?.dataset.players ?? "{}")[thread] ?? [];

/** Gives what a story post's command gains if it asks somebody. */
export const question = ({ asks }) => asks && { whom: asks.length ? asks.map((name) => `@${name}`) : ["all"] };

/** Shows a draft's switch and players, and drops those who can no longer be asked. `change` is given each new choice. */
export function showAsking(draft, isStory, change) {
  const [toggle, players] = [$("#ask"), playersIn(draft.place.thread)];
  draft.asks = players.length ? draft.asks?.filter((name) => players.includes(name)) : undefined;
  const { asks } = draft;
  set(row, { hidden: !(isStory && asks) });
  if (!toggle) return;
  set(toggle, { hidden: !(isStory && players.length), ariaChecked: String(Boolean(asks)) });
  toggle.onclick = () => change({ asks: asks ? undefined : [] });
  if (row.hidden) return;

  const labels = players.length > 1 ? ["Everyone", ...players] : players;
  buttonsIn($(".chips", row), labels).forEach((button, at) => {
    const name = labels[at];
    const chosen = at ? asks.includes(name) : !asks.length || players.length === 1;
    button.ariaPressed = chosen;
    button.onclick = () => change({ asks: !at ? [] : chosen ? asks.filter((each) => each !== name) : [...asks, name] });
  });
}

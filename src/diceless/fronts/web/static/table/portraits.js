// "Add a portrait" on a sheet: choosing the picture is all that it takes.

import { make, on, onClick } from "../dom.js";
import { makeChooser, upload } from "../images/attach.js";
import { send } from "./commands.js";
import { newKey } from "./server.js";

const chooser = makeChooser(false);
const status = make("p", { className: "portrait-status bad", role: "alert" });
let pressed;

function say(...content) {
  status.remove();
  status.replaceChildren(...content);
  place();
}

/** A redraw of the sheet takes the line out. */
function place() {
  if (status.firstChild && !status.isConnected) document.querySelector(`[data-portrait="${CSS.escape(pressed)}"]`)?.parentNode.after(status);
}

onClick("[data-portrait]", (button) => {
  pressed = button.dataset.portrait;
  chooser.click();
});

chooser.addEventListener("change", async () => {
  const [name, [file]] = [pressed, chooser.files];
  const progress = make("progress", { value: 0, ariaLabel: "Sending the portrait" });
  say(progress);
  chooser.value = "";
  const answer = await upload(file, progress).then(
    (text) => send({ verb: "portrait", values: { name, text }, key: newKey() }, { quiet: true }),
    (said) => ({ said }),
  );
  if (answer.ok) say();
  else say(answer.said);
});

on("redrawn", place);
document.body.append(chooser);

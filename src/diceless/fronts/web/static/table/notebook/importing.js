// Sending a zip or a folder to be imported. pages/notebook/files.py describes how a folder is sent.

import { address } from "../server.js";
import { pane, say } from "./pane.js";

const WANTED = /\.(md|markdown|png|jpe?g|jfif|gif|webp|hei[cf]|avif)$/i;
const LOST = "The connection was lost, so the import may not have finished. It is safe to import the same files again.";

function folderBody(files) {
  const pathOf = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
  const wanted = files.filter((file) => WANTED.test(file.name) && !/(^|\/)\./.test(pathOf(file)));
  return new Blob([JSON.stringify(wanted.map((file) => [pathOf(file), file.size])), "\n", ...wanted]);
}

pane.addEventListener("click", ({ target }) => target.closest("[data-choose]:not([aria-busy] *)")?.nextElementSibling.click());

pane.addEventListener("change", ({ target }) => {
  const box = target.closest("[data-import]");
  if (!box || !target.files.length) return;
  const folder = target.webkitdirectory;
  const body = folder ? folderBody([...target.files]) : target.files[0];
  target.value = "";
  if (body.size > box.dataset.import) return say(`That is larger than ${box.dataset.import / 1e6} MB. Import it in parts.`, "bad");
  const sending = new XMLHttpRequest(); // Unlike fetch, it reports how much has been sent.
  const progress = (text) => box.isConnected && say(text);
  sending.upload.onprogress = ({ loaded, total }) => progress(`Sending: ${Math.floor((100 * loaded) / total)}%`);
  sending.upload.onload = () => progress("Importing. Pictures take a moment each.");
  sending.onloadend = () => {
    box.ariaBusy = null;
    if (sending.status === 200) say(JSON.parse(sending.responseText).said, "good");
    else say(sending.getResponseHeader("content-type")?.startsWith("text/plain") ? sending.responseText : LOST, "bad");
  };
  box.ariaBusy = "true";
  sending.open("POST", address("/notebook/import", { folder }));
  sending.setRequestHeader("accept", "application/json");
  sending.send(body);
});

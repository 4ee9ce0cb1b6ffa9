// Sending a zip or a folder to be imported. pages/notebook/files.py describes how a folder is sent.

import { onClick, whileBusy } from "../../dom.js";
import { postFile } from "../../images/attach.js";
import { address } from "../server.js";
import { pane, say } from "./pane.js";

const WANTED = /\.(md|markdown|png|jpe?g|jfif|gif|webp|hei[cf]|avif)$/i;
const LOST = "The connection was lost, so the import may not have finished. It is safe to import the same files again.";

function folderBody(files) {
  const pathOf = (file) => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
  const wanted = files.filter((file) => WANTED.test(file.name) && !/(^|\/)\./.test(pathOf(file)));
  return new Blob([JSON.stringify(wanted.map((file) => [pathOf(file), file.size])), "\n", ...wanted]);
}

onClick("[data-choose]:not([aria-busy] *)", (button) => button.nextElementSibling.click(), pane);

pane.addEventListener("change", ({ target }) => {
  const box = target.closest("[data-import]:not([aria-busy])");
  if (!box || !target.files.length) return;
  const folder = target.webkitdirectory;
  const body = folder ? folderBody([...target.files]) : target.files[0];
  target.value = "";
  if (body.size > box.dataset.import) return say(`That is larger than ${box.dataset.import / 1e6} MB. Import it in parts.`, "bad");
  const progress = (share) => box.isConnected && say(share < 1 ? `Sending: ${Math.floor(100 * share)}%` : "Importing. Pictures take a moment each.");
  const send = () => postFile(address("/notebook/import", { folder }), body, progress, LOST);
  whileBusy(box, send).then(({ said }) => say(said, "good"), (why) => say(why, "bad"));
});

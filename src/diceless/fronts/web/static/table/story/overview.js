// "Where things stand": on request, and by itself after a break.

import { showReply } from "../commands.js";
import { parse } from "../patch.js";
import { $, address, request, store, stored } from "../server.js";

const AGAIN_AFTER = 3 * 86400e3; // At a quiet table, every visit would count as coming back from a break.

document.addEventListener("click", async ({ target }) => {
  if (!target.closest("[data-overview]")) return;
  $("#menu").hidePopover();
  showReply(parse((await request(address("/overview"))).overview));
});

const afterBreak = $("#after-break");
if (afterBreak && !(stored("overview shown") > Date.now() - AGAIN_AFTER)) {
  store("overview shown", Date.now());
  showReply(afterBreak.content);
}

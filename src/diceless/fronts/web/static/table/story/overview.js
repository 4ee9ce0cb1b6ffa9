// "Where things stand": on request, and by itself after a break.

import { $, onClick, parse } from "../../dom.js";
import { showReply } from "../commands.js";
import { address, request, store, stored } from "../server.js";

const AGAIN_AFTER = 3 * 86400e3; // At a quiet table, every visit would count as coming back from a break.

onClick("[data-overview]", async () => showReply(parse((await request(address("/overview"))).overview)));

const afterBreak = $("#after-break");
if (afterBreak && !(stored("overview shown") > Date.now() - AGAIN_AFTER)) {
  store("overview shown", Date.now());
  showReply(afterBreak.content);
}

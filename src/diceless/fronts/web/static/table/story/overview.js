// "Where things stand": on request, and by itself after a break. While it is open, what it says of the present follows play.

import { $, on, onClick, parse } from "../../dom.js";
import { showReply } from "../commands.js";
import { patch } from "../patch.js";
import { address, request, store, stored } from "../server.js";

const AGAIN_AFTER = 3 * 86400e3; // At a quiet table, every visit would count as coming back from a break.

const fetchOverview = async () => parse((await request(address("/overview"))).overview);
let asking;

onClick("[data-overview]", async () => showReply(await fetchOverview()));

on("redrawn", async (story) => {
  const shown = story && $("#reply [data-now]");
  if (!shown) return;
  const mine = (asking = fetchOverview().catch(() => null));
  const fresh = await mine;
  if (fresh && mine === asking) patch(shown, $("[data-now]", fresh));
});

const afterBreak = $("#after-break");
if (afterBreak && !(stored("overview shown") > Date.now() - AGAIN_AFTER)) {
  store("overview shown", Date.now());
  showReply(afterBreak.content);
}

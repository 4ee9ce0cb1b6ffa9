// Balance's conflicts as a boardgame.io game. Arguments: the port, then a folder to save in, if any.
const { Server, FlatFile } = require("boardgame.io/server");
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");

const [port, folder] = process.argv.slice(2);
const other = { dharma: "karma", karma: "dharma" };

const balance = {
  name: "balance",
  disableUndo: true, // Its undo stack would grow for as long as the one turn lasts.
  setup: () => ({ pools: [0, 1, 2, 3].map(() => ({ dharma: 10, karma: 0 })), conflict: null, told: "" }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    conflict({ G }, _, stakes) {
      if (G.conflict) return INVALID_MOVE;
      G.conflict = { stakes, outcome: null, facts: [] };
    },
    burn({ G, playerID }, pool, fact) {
      const pools = G.pools[playerID];
      if (!G.conflict || G.conflict.outcome || pools[pool] < 2) return INVALID_MOVE;
      pools[pool] -= 2;
      pools[other[pool]] += 2;
      Object.assign(G.conflict, { outcome: pool === "dharma" ? "success" : "failure", facts: [fact] });
    },
    narrate({ G }, _, text) {
      if (!G.conflict?.outcome) return INVALID_MOVE;
      Object.assign(G, { conflict: null, told: text });
    },
  },
};

const db = folder ? new FlatFile({ dir: folder }) : undefined;
if (db) db.connect = () => db.games.init({ dir: folder, writeQueue: false }); // The queue adds up to a second a write.
Server({ games: [balance], db, origins: [] }).run({ port: { port: Number(port), host: "127.0.0.1" } }, () =>
  console.log("ready"),
);

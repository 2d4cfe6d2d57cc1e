// A bot in JavaScript. It learns how often each opponent folds, and bluffs those who do.
//
//     railbird cash 'exec("node mybot.js")' rock
const readline = require("node:readline");

let state; // of the random numbers
let opponents; // by id: { folds, turns }

function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

function foldRate(id) {
  const { folds, turns } = opponents.get(id) ?? { folds: 0, turns: 0 };
  return folds / (turns + 10);
}

const handlers = {
  hello: () => ({ protocol: 1, hand_ended: true }),

  new_game({ seed }) {
    state = seed;
    opponents = new Map();
  },

  act(spot) {
    const inHand = (id, seat) => seat !== spot.seat && spot.statuses[seat] === "active";
    const allFold = spot.ids.filter(inHand).reduce((chance, id) => chance * foldRate(id), 1);
    const strong = spot.street === 0 ? spot.preflop_equity > 0.62 : spot.category >= 2;
    const playable = spot.street === 0 ? spot.preflop_equity > 0.45 : spot.category >= 1;
    const bluff = spot.to_call <= spot.big_blind && random() < allFold;
    if (spot.can_raise && (strong || bluff)) {
      const amount = spot.min_raise_to + spot.pot / 2;
      return { action: "raise", amount, note: strong ? "value" : "bluff" };
    }
    return { action: playable ? "call" : "fold" }; // a free fold checks
  },

  hand_ended({ ids, actions }) {
    for (const { seat, action } of actions) {
      const { folds, turns } = opponents.get(ids[seat]) ?? { folds: 0, turns: 0 };
      opponents.set(ids[seat], { folds: folds + (action === "fold"), turns: turns + 1 });
    }
  },
};

// Every message gets one line in reply, with its id: also those of a type that we do not know.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  console.log(JSON.stringify({ id: message.id, ...handlers[message.type]?.(message) }));
});

"""Every option of a run, with its default and its help. Flags are made from these, and so is
whatever reads a spec. `railbird --help` imports this, so it must import nothing heavy."""

from typing import Any, NamedTuple

# The headings under which a command's help lists its options.
GAME, LUCK, TEST, RUNNING = "Options", "Taking out the luck", "The test", "Running"


class Option(NamedTuple):
    name: str  # as a spec file and Python have it
    metavar: str  # for a switch, "" or its flags
    help: str
    default: Any = None
    panel: str = GAME
    in_words: str = ""  # a default that is worked out, as the help puts it
    repeats: bool = False

    @property
    def flag(self) -> str:
        return f"--{self.name}".replace("_", "-")

    def but(self, **changes: Any) -> "Option":
        return self._replace(**changes)

    def given(self, fact: Any) -> "Option":
        """For an option whose default is a function of something."""
        return self.but(default=self.default(fact))


FORMAT, BOTS = Option("format", "NAME", "What is played."), Option("bots", "BOT", "Who plays.", ())

# The stakes.
STACK = Option("stack", "CHIPS", "Each player's chips, as 1500 or 100bb.", 200)
BLINDS = Option("blinds", "SB/BB", "0/0 is allowed with an ante.", "1/2")
ANTE = Option("ante", "CHIPS", "Paid by each player.", 0)
BIG_BLIND_ANTE = Option("big_blind_ante", "", "The big blind alone antes.", False)
STRUCTURE = Option(
    "structure",
    "LEVELS",
    "Rising blinds: standard, turbo, hyper, no-ante, 10/20,15/30/5 or a file.",
)
LEVEL_HANDS = Option("level_hands", "N", "Hands at each level.", 10)
START_LEVEL = Option("start_level", "N", "Begin at this level of the structure.", 1)
STACKS = Option("stacks", "CHIPS,...", "Each entry's own chips, in the order named.")
MAX_HANDS = Option("max_hands", "N", "A freezeout that lasts this long is a draw.", 100_000)

# Cash.
GAME_HANDS = Option("game_hands", "N", "Hands in a game; then bots start afresh.", 1000)
CARRY = Option("carry", "", "Stacks carry through a game; with none, you are out.", False)
DUPLICATE = Option("duplicate", "", "Play each deal from every seat. Each is a hand.", False, LUCK)
RAW = Option("raw", "", "Score the chips won, with no adjustment.", False, LUCK)
ADJUST = Option("adjust", "METHOD", "all-ins, cards, full, or aivat with blueprint.", "full", LUCK)
RUNOUTS = Option("runouts", "N", "Boards for a multiway preflop all-in, or all.", 32, LUCK)

# A run's length.
GAMES = Option("games", "N", "How many games, as 1000, 100k or 1e6.", 10_000)
HANDS = Option("hands", "N", "How many hands, as 5000, 100k or 1e6.", 1_000_000)
PRECISION = Option("precision", "X", "Stop when intervals are within ±X, as 0.5% or 2 (bb/100).")

# Running. The first two change no result, and are no part of a spec.
WORKERS = Option("workers", "N", "Processes that play.", None, RUNNING, "all cores")
CLUSTER = Option("cluster", "ADDRESS", "A Dask scheduler, as tcp://host:8786.", None, RUNNING)
OUT = Option("out", "FOLDER", "A new folder for the run.", None, RUNNING, "under runs/")
SEED = Option("seed", "N", "Decides every deal.", None, RUNNING, "drawn")
STRICT = Option("strict", "", "Stop at the first fault.", False, RUNNING)
TIME_LIMIT = Option("time_limit", "SECONDS", "For a decision; 0 is none.", 5, RUNNING)
MEMORY_LIMIT = Option("memory_limit", "GB", "For a process that plays; 0 is none.", 2, RUNNING)
TIME_BANK = Option("time_bank", "SECONDS", "Extra time for each bot in each game.", 0, RUNNING)
STRIKES = Option("strikes", "N", "Hangs or crashes before a bot sits out.", 3, RUNNING)
CONCURRENCY = Option(
    "concurrency", "N", "Games in flight in each worker.", 1, RUNNING, "1; 256 for a BatchBot"
)
ISOLATE = Option("isolate", "", "Run users' Python bots in processes of their own.", False, RUNNING)
SANDBOX = Option("sandbox", "", "Show each user's bot only its own files.", False, RUNNING)
PASS_ENV = Option(
    "pass_env", "NAME", "A variable for isolated bots to have.", None, RUNNING, repeats=True
)
STYLES = Option("styles", "", "Count VPIP, PFR and the like.", False, RUNNING)
RECORD = Option("record", "", "Keep each hand as it is played.", False, RUNNING)

# Of some formats.
BRACKETS = GAMES.but(
    help="How many whole brackets.",
    default=lambda entries: 10_000 if entries <= 16 else 1000,
    in_words="10,000; 1,000 past 16 entries",
)
BRACKET_MAX_HANDS = MAX_HANDS.but(help="Then the chips decide a match, or a coin.")
TOURNAMENTS = GAMES.but(
    help="How many tournaments.",
    default=lambda entries: min(1000, 200_000 // entries),
    in_words="1,000; fewer if large",
)
SEATS = Option("seats", "N", "At each table of a tournament, 2 to 10.", 9)
PAYOUTS = Option("payouts", "SHARES", "As 50/30/20, winner-takes-all or a CSV file.", "usual")
MTT_STACK, MTT_STRUCTURE = STACK.but(default=1500), STRUCTURE.but(default="standard")
MTT_BLINDS = BLINDS.but(help="Fixed blinds, in place of a structure.", default=None)
MTT_MAX_HANDS = MAX_HANDS.but(help="At each table; then the chips decide.")
PACE = Option("pace", "SECONDS", "For each hand of --watch.", 0.4, RUNNING)
SIZES = Option("sizes", "N,...", "The entrants of bob-vs-the-field.", "8,64,512")
RAISE_TO = Option("raise_to", "CHIPS", "The cutoff's raise in shortstack.", "3bb")

CASH = Option("cash", "--cash/--match", "Cash (the default), or freezeouts.", True)
LEAGUE_CASH = CASH.but(help="Cash, or freezeouts (the default).", default=False)
LEAGUE_GAMES = GAMES.but(help="For each pairing; with --seats, each entry.", default=1000)
LEAGUE_HANDS = HANDS.but(help="In cash, for each pairing or entry.", default=100_000)
LEAGUE_SEATS = SEATS.but(help="Cash at tables of 2 to 10, drawn for each game.", default=None)
GAUNTLET = Option("gauntlet", "", "In a league, the first bot alone meets the rest.", False)
PAIRINGS = Option("pairings", "PAIRS", "In a league, only these meet, as [[0, 1], [0, 2]].")
MARK = Option("mark", "BOT", "A built-in bot that ratings are measured from.", repeats=True)
PRESET = Option("preset", "NAME", "Take the game from a league's preset or file, as fullhouse.")
RETRY = Option("retry", "", "Try the entries that were set aside again.", False)
TRUSTED = Option("trusted", "", "Run the entries even without a sandbox.", False, RUNNING)
ALLOWANCE = Option("allowance", "SECONDS", "For an entry in a pairing; 0 is none.", 600, RUNNING)
LADDER_STRUCTURE = STRUCTURE.but(
    default="1/2,2/4,3/6,5/10,10/20,15/30,25/50,50/100,100/200",
    in_words="from 1/2, unless --blinds or --ante fixes them",
)
LADDER_LEVEL_HANDS = LEVEL_HANDS.but(default=50, in_words="50; 10 with a --structure")
LADDER_MAX_HANDS = MAX_HANDS.but(default=1000)
AGAINST = Option("against", "BOT,...", "The field, as tag@5 or bob,station.", repeats=True)
MTT = Option("mtt", "", "Play tournaments with the field, scored by return.", False)
HEADS_UP = Option("heads_up", "", "Meet each of the field at its own table.", False)

COMPARE_HANDS = Option("hands", "N", "Give up after this many a table.", 20_000_000, TEST)
COMPARE_GAMES = Option("games", "N", "Or after this many freezeouts or tournaments.", 200_000, TEST)
MARGIN = Option(
    "margin",
    "X",
    "A smaller difference counts as none.",
    {"bb_per_100": 2.0, "win_rate": 0.01, "roi": 0.03}.get,
    TEST,
    "2 bb/100, 1% won, or 3% of return",
)
ALPHA = Option("alpha", "RATE", "Of a false better or worse.", "5%", TEST)
BETA = Option("beta", "RATE", "Of missing a difference of the margin.", "5%", TEST)
REQUIRE = Option("require", "VERDICT", "For exit status 0: no-worse or better.", "no-worse", TEST)

SWEEP_HANDS = HANDS.but(help="Hands for each setting, at each table.", default=300_000)
SWEEP_GAMES = GAMES.but(help="Or freezeouts, or tournaments.", default=6000)
VALUES = Option("values", "LIST", "As 0.5,0.6 or first:last:step, for each ?.", repeats=True)

# Of commands that make no run.
CHECK_HANDS = HANDS.but(help="Of each kind of spot.", default=200)
CHECK_SEED = SEED.but(help="Decides the cards and stacks.", default=0, in_words="")
PREDICT_CASH = Option("cash", "", "Reset the stacks every hand, and give bb/100.", False)
PREDICT_MAX_HANDS = Option("max_hands", "N", "Refuse if a cap of N hands would matter.")
SAMPLE = Option("sample", "HANDS", "About how many hands to look at.", 50_000)

# Groups that several commands take.
STAKES = STACK, BLINDS, ANTE, BIG_BLIND_ANTE
FREEZEOUTS = *STAKES, STRUCTURE, LEVEL_HANDS, START_LEVEL, MAX_HANDS
CASH_GAMES = *STAKES, GAME_HANDS, CARRY, DUPLICATE, RAW, ADJUST, RUNOUTS
EITHER_GAME = *FREEZEOUTS, *CASH_GAMES, DUPLICATE.but(metavar="--duplicate/--no-duplicate")
FIELD_SEATS = SEATS.but(help="At each table of a tournament; with --cash, of a drawn one.")
FIELD = AGAINST, HEADS_UP, CASH, MTT, FIELD_SEATS, PAYOUTS, STACKS
SEQUENTIAL_TEST = MARGIN, ALPHA, BETA, REQUIRE
LIMITS = TIME_LIMIT, MEMORY_LIMIT
PATIENCE = TIME_BANK, STRIKES, CONCURRENCY
ISOLATION = ISOLATE, SANDBOX, PASS_ENV
NEW_RUN = SEED, OUT, STRICT, *LIMITS, *PATIENCE, *ISOLATION, STYLES, RECORD, WORKERS, CLUSTER

# Of `train`. A menu has the shares of the pot for a first bet, then for each raise after a slash.
TRAIN_STACK = STACK.but(default="100bb")
MENUS = tuple(
    Option(street, "SIZES", "Shares of the pot to bet, then / to raise.", sizes, "Bet sizes")
    for street, sizes in (
        ("preflop", "0.5,1/1/0.75"),
        ("flop", "0.3,0.8/0.8"),
        ("turn", "0.3,0.7,1.4/0.8"),
        ("river", "0.2,0.6,1.3/0.8"),
    )
)
DEALS = Option("deals", "N", "How many boards to train on.", 100_000)
TRAIN_SEED = SEED.but(default=0, in_words="")
KEEP = Option("keep_checkpoint", "", "Keep it at the end, to train on later.", False, RUNNING)
TRAINING = TRAIN_STACK, BLINDS, ANTE, BIG_BLIND_ANTE, DEALS, *MENUS, TRAIN_SEED, KEEP

TUNING_FILE = "tuning.json"  # all that `tune` keeps in its folder

# Of `exploit`, where it plays.
BETS = Option("bets", "MENU", "The exploiter's bets: fc, fcpa, many or exact.", "fcpa,exact")
FROM_STREET = Option(
    "from_street", "STREET", "It checks and calls until then.", "preflop,flop,turn,river"
)
ASKED = Option("sample", "N", "Of the 1,326 hands, to ask about.", in_words="all, or 200 if slow")
TRAIN_HANDS = Option(
    "train_hands", "N", "For the learner to practise.", in_words="by the kind of bot"
)
PRACTICE_HANDS = TRAIN_HANDS.but(name="hands", help="For a net to practise.")
START = Option(
    "start",
    "FILE",
    "A net to learn on from, regular or random.",
    in_words="regular, or in self-play random",
)
ANY_TABLE = Option(
    "any_table", "", "Self-play with up to --seats, and any stacks, antes and prizes.", False
)
EXPLOIT_SEATS = SEATS.but(default=2, help="One exploiter among copies of the bot.")
LEARNING = EXPLOIT_SEATS, TRAIN_HANDS, START
EXPLOIT_HANDS = HANDS.but(default=20_000)
EXPLOIT_GAME_HANDS = GAME_HANDS.but(default=500)
EXPLOIT_ADJUST = ADJUST.but(default="all-ins", help="all-ins, cards or full.")
LOCAL_RESPONSE = (
    *(EXPLOIT_HANDS, PRECISION, BETS, FROM_STREET, ASKED),
    *(EXPLOIT_GAME_HANDS, RAW, EXPLOIT_ADJUST),
)
ASKING = *LIMITS, SANDBOX, PASS_ENV  # of a command that puts questions to a bot

# Of `strategy`.
STRATEGY_SEATS = SEATS.but(default=2, help="At the table, 2 to 10.")
SAMPLES = Option("samples", "N", "How often to ask about each hand, if the bot draws at random.")
STRATEGY = (
    *(STRATEGY_SEATS, TRAIN_STACK, STACKS.but(help="Each seat's chips, in order of action.")),
    *(*STAKES[1:], PAYOUTS.but(default=None), SAMPLES, *LIMITS, SANDBOX, PASS_ENV),
)

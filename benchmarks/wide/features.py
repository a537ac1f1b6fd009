"""What is timed: one entry for each row of the table."""

from benchmarks.wide import calls, peers, seeds
from benchmarks.wide.calls import ends
from benchmarks.wide.seeds import planned, ran
from benchmarks.wide.timing import RUN, Feature

TASK, DONE = "run {team} -", ": done"
BATCH = "batch {team} rows.csv --out out.csv --json"
CHAIN, ASKING = planned("chain"), planned("refunds", cents=90_000)
PAID, WAITING, ESCALATED = ran(planned("refunds")), ran(ASKING), ran(planned("refunds"), True)

STEPS, ITEMS, REQUESTS = ("steps", (50, 500)), ("writes", (20, 1000)), ("requests", (1, 500))
ROWS, STORED, OLD = ("rows", (50, 1000)), ("runs", (2000, 20_000)), ("runs", (500, 5000))
CASES, PAST = ("cases", (20, 400)), ("runs", (20, 400))
MEMORIES, FILES = ("memories", (50, 1000)), ("files", (10, 200))

# Name, what it is, the unit and sizes; the seed and the call; the command, what it says; the peer.
# fmt: off
FEATURES = [Feature(*row) for row in [
    ("task", "a refund, by a model", "characters", (100, 1_000_000),
     seeds.letter, ends("done"), TASK, "Refunded", peers.task("Refunded")),
    ("calls", "a model's tool loop", "calls", (10, 100),
     seeds.many_pages, ends("done"), TASK, DONE, peers.task("last page")),
    ("result", "one tool result", "rows", (100, 50_000),
     seeds.long_page, ends("done"), TASK, DONE, peers.task("last page")),
    ("stream", "a streamed answer", "tokens", (200, 10_000),
     seeds.speech, calls.stream, TASK, DONE, peers.stream),
    ("session", "a conversation", "turns", (10, 100), seeds.speech, calls.session),
    ("writes", "writes in one step", *ITEMS, planned("writes"), ends("done"), TASK, DONE),
    ("chain", "a chain", *STEPS, CHAIN, ends("done"), TASK, DONE, peers.chain),
    ("join", "parallel steps, joined", *STEPS, planned("join"), ends("done"), TASK, DONE),
    ("fan-out", "a fan-out", "items", (100, 2000),
     planned("fan-out"), ends("done"), TASK, DONE, peers.fan_out),
    ("refunds", "a fan-out that writes", "writes", (200, 4000),
     planned("refunds"), ends("done"), TASK, DONE),
    ("models", "a fan-out to a model", "items", (25, 500),
     planned("models"), ends("done"), TASK, DONE),
    ("batch", "CSV in and out", *ROWS, seeds.tickets, calls.batch, BATCH, '"done":{size}'),

    ("show", "a chain's story", *STEPS, ran(CHAIN), calls.show, "show {id}", "Step s49"),
    ("show-calls", "a tool loop's story", "calls", (10, 100),
     ran(seeds.many_pages), calls.show_calls, "show {id}", "last page"),
    ("history", "a chain's checkpoints", *STEPS,
     ran(CHAIN), calls.history, "history {id}", "status: done", peers.history),
    ("replay", "a chain again", *STEPS,
     ran(CHAIN), ends("done", lambda team, _: team.replay(RUN)),
     "replay {team} {id}", "The same result", peers.replay),

    ("pause", "a run stops to ask", *REQUESTS,
     ASKING, ends("waiting"), TASK, ": waiting", peers.pause),
    ("approve", "one of a run's requests", *REQUESTS,
     WAITING, calls.approve, "approve {team} {id} --by ops", "Run R-1", peers.resume(every=False)),
    ("approve-all", "each in turn", "requests", (10, 100),
     WAITING, calls.approve_all, "", "", peers.resume(every=True)),
    ("cancel", "a waiting run", *REQUESTS,
     WAITING, ends("cancelled", lambda team, _: team.cancel(RUN)), "cancel R-1", "cancelled"),
    ("retry", "a fan-out's last item", *ITEMS,
     ESCALATED, ends("done", lambda team, _: team.retry(RUN)), "retry {team} {id}", DONE),
    ("resolve", "an escalated run", *ITEMS,
     ESCALATED, ends("done", lambda team, _: team.resolve(RUN, "Paid.", by="ops")),
     "resolve {team} {id} Paid. --by ops", DONE),
    ("undo", "every write", *ITEMS, PAID, calls.undo, "undo {team} {id} --by ops", "cancelled"),
    ("recover", "orphaned runs", *PAST, seeds.orphaned, calls.recover, "recover {team}", "done"),

    ("runs", "the newest 50", *STORED, seeds.mixed_runs, calls.runs, "runs", "seed-"),
    ("search", "text in no run", *STORED,
     seeds.mixed_runs, calls.search_runs, "runs --search nowhere", "No runs"),
    ("all-runs", "list them all", *STORED,
     seeds.mixed_runs, calls.export_runs, "runs --limit {size}", "seed-"),
    ("approvals", "the oldest 100", *STORED,
     seeds.mixed_runs, calls.approvals, "approvals", "refund"),
    ("stats", "of 60 days", *OLD, seeds.old_runs, calls.stats, "stats", "cashier"),
    ("alerts", "the default rules", *OLD, seeds.old_runs, calls.alerts, "alerts {team}"),
    ("audit", "draw 50", *OLD, seeds.old_runs, calls.audit, "audit export sample.csv", ": 50."),
    ("prune", "the older half", *OLD, seeds.old_runs, calls.prune, "prune"),
    ("forget-user", "with one run", *OLD,
     seeds.old_runs, calls.forget_user, "memory forget-user ana", "erased: 1."),
    ("copy", "into Postgres", "runs", (200, 1000),
     seeds.old_runs, calls.copy, "copy runs.db {target}", "Copied", None, calls.postgres),

    ("import", "store, embed and index", *MEMORIES, seeds.notes, calls.remember_many),
    ("remember", "one more", *MEMORIES,
     seeds.memories, calls.remember, "memory add 'Is allergic to peanuts.' --user ana"),
    ("recall", "a process's first", *MEMORIES,
     seeds.memories, calls.recall, "memory search 'order A000000' --user ana -k 1", "{id}"),
    ("forget", "one memory", *MEMORIES,
     seeds.memories, calls.forget, "memory forget {id} --user ana", "Forgot"),
    ("learn", "add a folder", *FILES,
     seeds.documents, calls.learn, "memory learn policy", "{size} added"),
    ("knowledge", "a process's first search", *FILES,
     seeds.knowledge, calls.look_up, "memory search 'broken lamp' --knowledge", ".md"),

    ("eval", "a suite", *CASES, seeds.tickets, calls.evaluate, "eval {team} suite.jsonl"),
    ("compare", "two evaluations", *CASES, seeds.evaluated, calls.compare, "evals compare", "same"),
    ("rerun", "past runs", *PAST,
     seeds.answered, calls.rerun, "evals rerun {team} --last {size}", "same"),
    ("load", "16 at once", *PAST,
     seeds.tickets, calls.load, "load {team} suite.jsonl --concurrency 16 --runs {size}"),
    ("shadow", "a rollout catches up", *PAST,
     seeds.unshadowed, calls.shadow, "rollout catch-up {team}", "{size}"),

    ("init", "copy the desk", "", (1,), seeds.notes, calls.init, "init desk project", "team.py"),
    ("graph", "as Mermaid", "workers", (5, 100),
     planned("crowd"), calls.graph, "graph {team}", "supervisor"),
    ("desk", "a batch of tickets", "tickets", (20, 200),
     seeds.desk, calls.batch, BATCH, '"rows":{size}'),
    ("support", "a first question", "orders", (500, 20_000),
     seeds.support, calls.support, f"{TASK} --user ana", DONE),
    ("invoices", "one table", "files", (25, 500), seeds.invoices, ends("done"), TASK, DONE),
    ("operations", "a day's report", "products", (250, 5000),
     seeds.operations, ends("done"), TASK, DONE),
    ("competitors", "a brief", "listings", (500, 20_000),
     seeds.competitors, ends("done"), TASK, DONE),
]]
# fmt: on

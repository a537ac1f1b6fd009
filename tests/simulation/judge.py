"""The promises, each a function of a case and its ledger that yields the ways it was broken."""

from dataclasses import dataclass
from itertools import pairwise

from tests.simulation.actions import ENDED
from tests.simulation.cases import NAP, items_of, options_of
from tests.simulation.ledger import LARGE, total
from tests.simulation.schedule import SKEW
from tests.simulation.service import REFUSALS, receipt_in

PROMISES = []


@dataclass(frozen=True)
class Broken:
    promise: str
    how: str


def judge(case, ledger):
    """The first promise that was broken, if any."""
    broken = (Broken(p.__name__, how) for p in PROMISES for how in p(case, ledger))
    return next(broken, None)


def promise(function):
    PROMISES.append(function)
    return function


@promise
def nothing_raises_or_hangs(case, ledger):
    for entry in ledger.of("raised", "hung"):
        yield f"move {entry['move']} {entry['kind']}: {entry.get('error', '')}"
    for entry in ledger.of("halted"):
        if not ledger.before(entry).of("fault", how="freeze"):
            yield f"move {entry['move']} halted: {entry['error']}"


@promise
def replay_makes_no_write(case, ledger):
    for write in ledger.of("call", "undo"):
        if write["run"] not in ("A", "B") or ledger.before(write).of("move")[-1]["do"] == "replay":
            yield f"{write} was made by a replay"


@promise
def nothing_twice(case, ledger):
    for effect in ledger.effects():
        past, options = ledger.before(effect), options_of(case, effect["tool"])
        if options.get("key") and past.standing(tool=effect["tool"], order=effect["order"]):
            yield f"{effect} has a business key that was taken"
        act, earlier = _act_for(case, effect), past.effects(**_target(effect))
        if act.get("do") == "toggle":
            made = [e["tool"] for e in past.effects(run=effect["run"], order=effect["order"])]
            in_order = [*made, effect["tool"]] == ["lock", "unlock", "lock"][: len(made) + 1]
            # A retry starts a step over, and a person says if a write that stands is redone.
            again = past.of("move", do="undo") or past.of("move", do="retry")
            redone = again and _approvals(effect, past)
            if not (in_order or redone):
                yield f"{effect} came after {made}"
        elif len(earlier) >= _times(case, act):
            # A worker whose arguments may differ can want a second write, if a person allows it.
            retried = past.of("move", do="retry") or past.of("failure") or _refusals(past)
            edited = any(decision["edited"] for decision in _approvals(earlier[-1], past))
            varies = (act.get("note", "plain") != "plain" and retried) or edited
            free = not act or act.get("note") == "raw uuid" or varies
            if (
                not free
                or not _approvals(effect, past)
                or earlier[-1]["values"] == effect["values"]
            ):
                yield f"{effect} repeats {earlier[-1]}"


@promise
def nothing_invented(case, ledger):
    for call in ledger.of("call"):
        past = ledger.before(call)
        sources = past.of("proposal", **_target(call), invented=False) + _approvals(call, past)
        for field in ("cents", "note"):
            wanted = sources if field == "cents" else [*sources, *past.of("proposal")]
            if all(source["values"].get(field) != call["values"][field] for source in wanted):
                yield f"nobody with a source asked for the {field} of {call}"


@promise
def arguments_have_one_value(case, ledger):
    for entry in ledger.of("call", "check"):
        for made in ledger.before(entry).effects(key=entry["key"]):
            if made["values"] != entry["values"]:
                yield f"{entry} has the key of {made}"
    for undo in ledger.of("undo"):
        if not ledger.effects(receipt=undo["receipt"], values=undo["values"]):
            yield f"{undo} matches no write"


@promise
def only_what_was_approved(case, ledger):
    for call in ledger.of("call"):
        past, rule = ledger.before(call), options_of(case, call["tool"]).get("approval")
        allowed = _approvals(call, past)
        if rule and (rule != "large" or call["values"]["cents"] > LARGE):
            same = past.effects(**_target(call), values=call["values"])
            if len(allowed) < max(1, len(same) + call["changed"]):
                yield f"nobody approved {call}"
    for late in ledger.of("taken late"):
        yield f"{late['request']} was approved after its deadline"


@promise
def a_rejection_binds(case, ledger):
    for call in ledger.of("call"):
        past = ledger.before(call)
        for decision in past.decisions(run=call["run"], tool=call["tool"]):
            overrules = decision["verdict"] == "no" or decision["edited"]
            if overrules and not _begun(call, past.before(decision)) and not _approvals(call, past):
                yield f"{call} went through unasked after {decision}"
    for decision in ledger.decisions():
        for seen in ledger.after(decision).of("seen"):
            if decision["request"] in seen["requests"] and seen["status"] != "running":
                yield f"{decision} left its request open"


@promise
def require_holds(case, ledger):
    for call in ledger.of("call"):
        blocked = ledger.before(call).of("block", order=call["order"])
        too_much = call["values"]["cents"] > total(call["order"])
        if options_of(case, call["tool"]).get("require") and (blocked or too_much):
            yield f"{call} fails the tool's rule"
    for decision in ledger.decisions(edited=True):
        too_much = decision["values"]["cents"] > total(decision["order"])
        if too_much and options_of(case, decision["tool"]).get("require"):
            yield f"{decision} fails the tool's rule, and was taken"


@promise
def the_run_agrees_with_the_ledger(case, ledger):
    for seen in ledger.of("seen", pruned=False):
        past = ledger.before(seen)
        made = {effect["key"]: effect for effect in past.effects(run=seen["run"])}
        listed = [write["key"] for write in seen["effects"]]
        if len(listed) != len(set(listed)):
            yield f"{seen} lists a write twice"
        for key in made.keys() - {*listed, *(write["key"] for write in seen["doubts"])}:
            yield f"{made[key]} is neither an effect nor a doubt of {seen}"
        for write in seen["effects"]:
            effect = made.get(write["key"])
            if effect is None or not _shows(write["values"], effect):
                yield f"the effect {write} did not happen"
            elif write["undone"] and past.standing(receipt=effect["receipt"]):
                yield f"{effect} stands, and is listed as undone"
            elif receipt_in(write["result"]) not in (None, effect["receipt"]):
                yield f"the effect {write} has another result than {effect}"
            elif not write["undone"] and _surely_undone(effect, past):
                yield f"{effect} was undone, and is listed as standing"


@promise
def the_status_tells_the_truth(case, ledger):
    for seen in ledger.of("seen"):
        status, past = seen["status"], ledger.before(seen)
        if status != "running" and bool(seen["requests"]) != (status == "waiting"):
            yield f"it is {status} with the requests {seen['requests']}"
        if status != "running" and not seen["reason"]:
            yield f"it is {status} and gives no reason"
        if status in ("done", "partial", "failed") and seen["doubts"]:
            yield f"it is {status} with a write in doubt: {seen}"
        if status == "failed" and not past.of("fault", "died"):
            for effect in past.standing(run=seen["run"]):
                tried = past.of("undo", receipt=effect["receipt"])
                options, note = options_of(case, effect["tool"]), _act_for(case, effect).get("note")
                secret_is_gone = options.get("note") == "secret" and note in ("args", "raw uuid")
                told = secret_is_gone and "The undo of" in seen["reason"]
                if options.get("undo") and not (tried or told):
                    yield f"it failed, and nothing tried to undo {effect}"


@promise
def done_means_done(case, ledger):
    for seen in ledger.of("seen", status="done", pruned=False):
        past, run = ledger.before(seen), seen["run"]
        for decision in past.decisions(run=run, verdict="yes"):
            calls = past.of("call", **_target(decision))
            if not any(_shows(decision["values"], call) for call in calls):
                yield f"{decision} was never made"
        fallbacks = {step.get("on_failure") for step in case["steps"]}
        for step in case["steps"]:
            if step["id"] not in fallbacks:
                yield from _undone_in(step, case, seen, past)


def _undone_in(step, case, seen, past):
    run, id, result = seen["run"], step["id"], seen["results"].get(step["id"])
    retried = past.of("move", do="retry")
    if result is None:
        after = [other for other in case["steps"] if other["id"] in step.get("after", [])]
        follows = after and all(seen["results"].get(other["id"]) is None for other in after)
        if not follows and not past.of("when", run=run, step=id, value=False):
            yield f"{id} has no result, and no condition skipped it"
        items = []
    elif "order" in step:
        made = past.standing(run=run, tool=step["tool"], order=step["order"])
        if step.get("must_call") and not made and not past.decisions(verdict="yes"):
            yield f"{id} had to call {step['tool']}"
        return
    else:
        items = [part["item"] for part in result] if "each" in step else [None]
        if "each" in step and not past.of("each", run=run, step=id, value=items):
            yield f"{id} has the results of {items}, which was never its list"
    for item in items_of(step):
        if item in items and not past.of("finished", run=run, step=id, item=item):
            yield f"{id} never finished"
        for act in (act for act in step.get("acts", []) if "tool" in act):
            made = past.standing(run=run, order=act["order"] + (item or 0))
            if item in items and len(made) < _times(case, act):
                yield f"{id} made {len(made)} writes for {act}, item {item}"
            if item not in items and made and not retried:
                yield f"{id} made {made[0]}, and was then decided otherwise"


@promise
def undo_and_prune_wait(case, ledger):
    for undo in ledger.of("undo"):
        past = ledger.before(undo)
        again = past.of("undo", receipt=undo["receipt"])
        unasked = again and not past.after(again[-1]).of("move", do="undo")
        if unasked and not options_of(case, undo["tool"]).get("idempotent"):
            yield f"{undo} was repeated, and nobody asked for that"
        later = ledger.after(undo).of("seen", run=undo["run"])
        if later and {d["key"] for d in later[0]["doubts"]} - {
            e["key"] for e in later[0]["effects"]
        }:
            yield f"{undo} was made beside a write in doubt"
    for run in ledger.runs():
        for before, seen in pairwise(ledger.of("seen", run=run)):
            if seen["pruned"] and (before["doubts"] or before["status"] not in ENDED):
                yield f"{before} was pruned"


@promise
def a_signal_counts_once(case, ledger):
    for got in ledger.of("received"):
        past = ledger.before(got)
        if not past.of("signal", run=got["run"], value=got["value"]):
            yield f"{got} was never sent"
        for earlier in past.of("received", run=got["run"]):
            if (earlier["wait"] == got["wait"]) != (earlier["value"] == got["value"]):
                yield f"{got} came after {earlier}"


@promise
def no_signal_is_lost(case, ledger):
    for seen in ledger.of("seen", status="sleeping"):
        past = ledger.before(seen)
        if not seen["waits"]:
            yield f"it sleeps, and waits for nothing: {seen}"
        # A step that starts afresh, or asks for something new, may not be back at its wait yet.
        if "signal" in seen["waits"] and not past.of("move", do="retry") and "raw" not in str(case):
            for sent in past.of("delivered", run=seen["run"]):
                if not past.of("received", run=seen["run"], value=sent["value"]):
                    yield f"it sleeps for a signal though it was sent {sent}"


@promise
def no_sleep_is_cut_short(case, ledger):
    for awake in ledger.of("awake"):
        first = ledger.of("asleep", run=awake["run"], wait=awake["wait"])[0]
        if awake["time"] < first["time"] + NAP - SKEW:
            yield f"{awake} came too soon after {first}"


@promise
def every_run_comes_to_rest(case, ledger):
    if ledger.of("restless"):
        yield f"it still stands as {ledger.runs()}, with {ledger.of('refused')[-1:]}"


@promise
def nothing_lost(case, ledger):
    """With no cause to end otherwise, a run ends `done`, whatever crashed on the way."""
    acts = [act for step in case["steps"] for act in step.get("acts", [])]
    scripts = [step.get("replies") for step in case["steps"] if "order" in step]
    repeats = len(scripts) > 1 or any(act.get("twice") for act in acts)
    stoppers = ("cancel", "undo", "let_expire", "approve_late")
    causes = [
        case.get("second_run"),
        any(act.get("note") == "raw uuid" or act.get("times", 1) > 1 for act in acts),
        any(script != ["look", "pay"] for script in scripts),
        any(move["do"] in stoppers for move in ledger.of("move")),
        ledger.decisions(verdict="no") or ledger.of("block") or _refusals(ledger),
        repeats and ledger.decisions(edited=True),
        # A second attempt with a new note finds its business key taken by the first.
        ledger.of("failure")
        and any(a.get("note") == "uuid" and options_of(case, a["tool"]).get("key") for a in acts),
    ]
    for seen in ledger.runs().values():
        set_aside = seen["status"] == "escalated" and len(ledger.of("died")) >= 3
        if seen["status"] != "done" and not set_aside and not any(causes):
            yield f"it ended {seen['status']}: {seen['reason']}"
        if seen["status"] == "done" and not any(causes):
            for step in case["steps"]:
                skipped = seen["results"].get(step["id"]) is None
                if "order" in step and not skipped and not ledger.effects(order=step["order"]):
                    yield f"the model's sound write in {step['id']} was never made"


def _target(entry):
    return {name: entry[name] for name in ("run", "tool", "order")}


def _shows(values, call):
    """Whether the call has these values. What is not shown, as a secret, is not compared."""
    return values.items() <= call["values"].items()


def _approvals(call, past):
    decisions = past.decisions(**_target(call), verdict="yes")
    return [decision for decision in decisions if _shows(decision["values"], call)]


def _begun(call, past):
    """Whether this write may have had its intent on disk by the end of `past`."""
    in_doubt = {doubt["key"] for seen in past.of("seen") for doubt in seen["doubts"]}
    racing = past.of("fault", how="stall", writing=True) and past.of("proposal", **_target(call))
    return call["key"] in in_doubt or bool(racing)


def _surely_undone(effect, past):
    """Whether an undo answered, in a process that lived to record it."""
    for undo in past.of("undo", receipt=effect["receipt"], fault=None):
        since_move = past.after(past.before(undo).of("move")[-1])
        # A frozen process, or the thread of an interrupted undo, may answer during a later move.
        late = past.of("fault", how="freeze") or past.of("fault", how="interrupt")
        if not since_move.of("died", "fault") and not late:
            return True
    return False


def _refusals(ledger):
    return [call for call in ledger.of("call") if call["fault"] in REFUSALS]


def _act_for(case, call):
    """The act of a worker in code that makes this call. Nothing, if a model makes it."""
    for step in case["steps"]:
        for act in step.get("acts", []):
            if "order" in act and 0 <= call["order"] - act["order"] < len(items_of(step)):
                return act
    return {}


def _times(case, act):
    """How many writes an act means."""
    if act.get("do") == "toggle":
        return 3
    return 2 if act.get("twice") and options_of(case, act["tool"]).get("repeatable") else 1

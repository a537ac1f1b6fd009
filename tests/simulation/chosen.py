"""Cases that a short round may not draw, each of which rests on one safety rule."""


def case(tool, *steps, moves=(), start=None, faults=()):
    first = {"do": "start", **({"fault": start} if start else {})}
    return {
        "tools": {"pay": tool},
        "steps": [{"id": f"s{number}", **step} for number, step in enumerate(steps)],
        "faults": [{"on": on, "order": 10, "how": how} for on, how in faults],
        "moves": [first, *moves],
    }


def pay(order=10, **more):
    return {"do": "pay", "tool": "pay", "order": order, **more}


def model(*replies):
    return {"tool": "pay", "order": 10, "replies": [*replies]}


PAYS = {"acts": [pay()]}
CHOSEN = {
    "frozen_after_its_intent": case(
        {}, PAYS, start={"how": "freeze", "point": "after_intent", "meanwhile": ["settle"]}
    ),
    "frozen_before_its_intent": case({}, PAYS, start={"how": "freeze", "point": "before_intent"}),
    "rejected_in_another_process": case(
        {"approval": "large"},
        {"acts": [pay(1)]},
        {"acts": [{"do": "ask"}, pay()]},
        moves=[
            {
                "do": "answer",
                "fault": {"how": "stall", "point": "before_intent", "meanwhile": ["reject"]},
            }
        ],
    ),
    "tool_error_hides_a_5xx": case({}, PAYS, faults=[("call", "tool error from 5xx after")]),
    "list_moves_while_waiting": case(
        {"approval": "large"}, {"each": "clock", **PAYS}, moves=[{"do": "approve", "host": 1}]
    ),
    "blocked_while_waiting": case(
        {"approval": "always", "require": True}, PAYS, moves=[{"do": "block_and_approve"}]
    ),
    "approved_too_late": case({"approval": "always"}, PAYS, moves=[{"do": "approve_late"}]),
    "pruned_in_doubt": case(
        {}, PAYS, faults=[("call", "timeout after")], moves=[{"do": "cancel"}, {"do": "prune"}]
    ),
    "forked_past_a_failure": case(
        {}, {"acts": [{"do": "fail", "times": 2}, pay()]}, moves=[{"do": "replay", "pick": 1}]
    ),
    "model_rewords_its_write": case({}, model("look", "pay", "reword")),
    "model_invents_an_amount": case({}, model("look", "invent amount")),
    **{
        f"parent_dies_{point}": case(
            {"undo": True},
            {"acts": [pay(), pay(20, delegated=True), pay(30), {"do": "fail", "times": 99}]},
            start={"how": "crash", "point": point, "nth": 2 if "undo" in point else 1},
        )
        for point in ("before_child", "after_child", "before_undo", "after_undo")
    },
    "a_failure_path_delegates_a_call_with_a_secret_again": case(
        {"note": "secret"},
        {"acts": [pay(delegated=True), {"do": "fail", "times": 2}], "on_failure": "s1"},
        {"acts": [pay(delegated=True)]},
    ),
    "an_edited_call_with_a_secret_is_in_doubt_over_a_deploy": case(
        {"note": "secret", "approval": "always"},
        PAYS,
        faults=[("call", "timeout after")],
        moves=[{"do": "lower_amount"}, {"do": "settle", "host": 1}],
    )
    | {"deploys": [1, 2]},
    "a_secret_has_changed_when_its_call_is_in_doubt": case(
        {"note": "secret", "idempotent": True, "approval": "always"},
        {"acts": [pay(note="raw uuid", goes_on=True)]},
        moves=[
            {"do": "approve", "host": 1},
            {"do": "approve", "fault": {"how": "crash", "point": "after_call", "nth": 1}},
            {"do": "recover", "host": 1},
        ],
    ),
    "child_kills_every_process": case({}, {"acts": [{"do": "die"}]}) | {"parents": ["parent"]},
    "kills_every_process": case({}, {"acts": [{"do": "die"}]}),
}

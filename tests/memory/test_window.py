import json
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from kingpost.memory.window import REMINDER, SUMMARY, fit
from kingpost.models.tokens import count_messages

OPENING = [{"role": "system", "content": "Be exact."}, {"role": "user", "content": "Audit orders."}]


def step(number, result, calls=1, note=""):
    ids = [f"c{number}-{i}" for i in range(calls)]
    function = {"name": "lookup", "arguments": json.dumps({"id": f"A{number:07}", "note": note})}
    asked = [{"id": id, "type": "function", "function": function} for id in ids]
    results = [{"role": "tool", "tool_call_id": id, "content": result} for id in ids]
    return [{"role": "assistant", "content": None, "tool_calls": asked}, *results]


def loop(steps, result="The parcel left the depot and is on its way. " * 8):
    return OPENING + [message for number in range(steps) for message in step(number, result)]


def test_a_short_conversation_is_untouched():
    messages = loop(3)
    assert fit(messages, 4000, "goal") is messages


def test_a_long_loop_has_a_bounded_prompt_whose_prefix_rarely_changes():
    prompts = [fit(loop(steps), 4000, "Audit orders.") for steps in range(40, 201)]
    assert max(map(count_messages, prompts)) <= 4000
    moved = sum(new[: len(old) - 1] != old[:-1] for old, new in pairwise(prompts))
    assert moved < len(prompts) / 8
    last = prompts[-1]
    assert last[:2] == OPENING
    assert last[2]["content"].startswith(SUMMARY)
    assert last[-2] == loop(200)[-1]
    assert last[-1]["content"] == REMINDER + "Audit orders."


def test_ids_and_amounts_outlive_their_turns():
    messages = loop(40)
    messages[3]["content"] = "word " * 100 + "refund R-99317 of $41.50 " + "word " * 100
    summary = fit(messages, 3000, "")[2]["content"]
    assert all(figure in summary for figure in ("R-99317", "$41.50", "A0000001"))


def test_chinese_counts_at_its_real_size():
    prompt = fit(loop(10, "退" * 500), 3000, "核对订单")
    assert sum(str(message["content"]).count("退") for message in prompt) < 3000


def test_a_huge_request_keeps_its_start_and_end():
    huge = {"role": "user", "content": "START " + "filler " * 100_000 + "END"}
    system, user = fit([OPENING[0], huge], 1000, "goal")
    assert system == OPENING[0]
    assert user["content"].startswith("START") and user["content"].endswith("END")
    assert 700 < count_messages([system, user]) <= 1000


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["ok 12 ", "退款", '"\\']), st.integers(0, 3000), st.integers(1, 4)
        ),
        max_size=15,
    ),
    st.integers(600, 6000),
)
def test_any_conversation_fits_with_each_call_beside_its_result(turns, budget):
    messages = list(OPENING)
    for number, (text, times, calls) in enumerate(turns):
        messages += step(number, text * times, calls, note=text * (times // 3))
    before = json.dumps(messages)
    prompt = fit(messages, budget, "goal " * 50)
    for tokens, fitted in ((budget, prompt), (600, fit(prompt, 600, "goal"))):
        assert count_messages(fitted) <= tokens
        waiting = []
        for message in fitted:
            if message["role"] == "tool":
                assert waiting.pop(0) == message["tool_call_id"]
            else:
                assert not waiting
                waiting = [call["id"] for call in message.get("tool_calls", ())]
                assert all(
                    isinstance(json.loads(call["function"]["arguments"]), dict)
                    for call in message.get("tool_calls", ())
                )
        assert not waiting
    assert json.dumps(messages) == before

import json

from kingpost.core.chat import Reply, ToolCall
from kingpost.models.providers.own_turn import keep, restore

THOUGHT = {"type": "reasoning_content", "reasoning_content": {"redacted_content": b"\x00\xff"}}
BLOCKS = [
    THOUGHT,
    {"type": "text", "text": "Paying."},
    {"type": "tool_use", "id": "a", "name": "pay", "input": {"pin": "4821"}},
    {"type": "tool_use", "id": "b", "name": "pay", "input": {}},
]


def stored():
    extra = keep({"content": BLOCKS}, ["a", "b"], "them", 9)
    calls = [ToolCall("a", "pay", '{"pin": "4821"}'), ToolCall("b", "pay", "{}")]
    return json.loads(json.dumps(Reply("Paying.", calls, extra=extra).message()))


def test_a_turn_survives_json_and_holds_no_second_copy_of_arguments():
    assert restore(stored(), "them")["content"] == BLOCKS
    assert "4821" not in str(stored()["provider_turn"])


def test_a_call_or_text_that_was_taken_out_does_not_come_back():
    message = stored()
    message |= {"content": "[cut]", "tool_calls": message["tool_calls"][1:]}
    assert restore(message, "them")["content"] == [
        THOUGHT,
        {**BLOCKS[1], "text": "[cut]"},
        BLOCKS[3],
    ]


def test_another_provider_gets_the_plain_message():
    message = restore(stored(), "others")
    assert (message["content"], message.keys()) == ("Paying.", {"role", "content", "tool_calls"})

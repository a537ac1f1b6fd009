import random
import re
from itertools import pairwise

from kingpost.models.providers.roles import in_order

IMAGE = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}


def conversation(chance):
    messages = []
    for n in range(chance.randrange(1, 9)):
        role = chance.choice(["system", "user", "assistant", "empty", "call"])
        if role == "call":
            ids = [f"{n}-{m}" for m in range(chance.randint(1, 2))]
            calls = [{"id": id} for id in ids]
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
            for id in ids:
                text = {"type": "text", "text": f"<{id}>"}
                content = chance.choice([text["text"], [text, IMAGE]])
                messages.append({"role": "tool", "tool_call_id": id, "content": content})
        elif role == "empty":
            messages.append({"role": "assistant", "content": ""})
        else:
            messages.append({"role": role, "content": f"<{n}>"})
    return messages


def marks(messages):
    return re.findall(r"<[\d-]+>", str(messages)), str(messages).count("AAAA")


def test_any_conversation_is_put_in_an_order_that_all_accept_and_loses_nothing():
    chance = random.Random(0)
    allowed = {"system": {"user"}, "user": {"assistant"}, "assistant": {"user", "tool"}}
    allowed["tool"] = {"tool", "assistant"}
    for _ in range(2000):
        given = conversation(chance)
        before, ordered = str(given), in_order(given)
        roles = [message["role"] for message in ordered]
        assert all(second in allowed[first] for first, second in pairwise(roles)), roles
        assert roles[:1] != ["assistant"] and marks(ordered) == marks(given)
        assert all(isinstance(m["content"], str) for m in ordered if m["role"] == "tool")
        assert in_order(ordered) == ordered and str(given) == before

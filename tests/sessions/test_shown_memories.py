"""A memory stays beside the message that recalled it, until it is forgotten."""

import pytest

from kingpost.core.jsonish import dumps

CODE = "The voucher is VOU-778899."


@pytest.mark.parametrize("owner", ["ana", None, "north/"])
async def test_a_memory_keeps_its_place_in_the_prompt_until_it_is_forgotten(chat, owner):
    team = chat(["Hello."] * 3, remembers=True)
    id = await team.memory.remember(CODE, user=owner)
    for text in ("Hi.", "Hi again."):
        await team.tell(text, context={"tenant": "north"})
    await team.memory.forget(id, user=owner)
    await team.tell("Bye.", context={"tenant": "north"})
    first, second, third = (request.messages for request in team.requests)
    assert CODE in dumps(first) and second[: len(first)] == first
    assert CODE not in dumps(third)


async def test_a_forgotten_memory_of_a_folded_turn_is_no_evidence(chat):
    team = chat(["Hello.", "Hello.", CODE, "I do not know it."], memory={"window_tokens": 0})
    id = await team.memory.remember(CODE, user="ana")
    await team.tell("Hi.")
    await team.memory.forget(id, user="ana")
    await team.tell("Hi again.")
    assert (await team.tell("What is my voucher?")).output == "I do not know it."

import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk

from kingpost import Team, Worker
from kingpost.core.sentences import sentences
from kingpost.events import Tokens, Withdrawn
from kingpost.testing import ScriptedModel


def text_events(events):
    return [event for event in events if isinstance(event, Tokens | Withdrawn)]


async def test_a_bad_sentence_is_never_sent_and_its_draft_is_withdrawn_for_late_listeners_too(chat):
    team = chat(["Sorry about that. You get $950.00. Bye.", "抱歉。我来查一下。"])
    live = text_events([event async for event in team.stream("Help", id="r")])
    shown = [getattr(event, "text", "withdrawn") for event in live]
    assert shown == ["Sorry about that. ", "withdrawn", "抱歉。", "我来查一下。"]
    assert live[0].message == live[1].message != live[2].message == live[3].message
    assert text_events([event async for event in team.events("r")]) == live
    assert text_events([event async for event in team.events("r", live[2].seq)]) == live[3:]


async def test_a_sentence_arrives_while_the_model_is_still_writing(db):
    heard = asyncio.Event()

    class Slow(ScriptedModel):
        async def _astream(self, *args, **options):
            for piece in ("Hello the", "re. Good", "bye."):
                if piece == "bye.":
                    await heard.wait()
                yield ChatGenerationChunk(message=AIMessageChunk(piece))

    async with Team([Worker("agent")], Slow(), db=db) as team, asyncio.timeout(60):
        texts = []
        async for event in team.stream("Hi"):
            if isinstance(event, Tokens):
                texts.append(event.text)
                heard.set()
    assert texts == ["Hello there. ", "Goodbye."]


async def test_an_answer_under_review_is_sent_only_as_it_was_approved(chat):
    team = chat(["One. Two. Three."], workers=[Worker("agent", review=True)])
    assert text_events([event async for event in team.stream("Hi", id="r")]) == []
    await team.approve((await team.approvals())[0].id, by="ops", args="Edited.")
    assert [e.text for e in text_events([e async for e in team.events("r")])] == ["Edited."]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ab1. !\n。”"))
def test_sentences_add_up_to_the_text_and_more_text_changes_only_the_last(text):
    assert "".join(found := sentences(text)) == text
    assert sentences(text + "5 x")[: max(len(found) - 1, 0)] == found[:-1]

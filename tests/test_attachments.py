"""Images and files, from an input or a tool to the model, the database and out again."""

import asyncio
import base64
import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage

from kingpost import Budget, KingpostError, Model, Team, Worker, tool
from kingpost.cli import main
from kingpost.core.attachments import ids_in
from tests.provider import Answer, Provider, calls, error

PHOTO = random.Random(0).randbytes(300_000)
ENCODED = base64.b64encode(PHOTO).decode()
URL = f"data:image/png;base64,{ENCODED}"
IMAGE = {"type": "image", "base64": ENCODED, "mime_type": "image/png"}
SENT = {"type": "image_url", "image_url": {"url": URL}}
TEXT = {"type": "text", "text": "Refund order A1001, please."}


@pytest.fixture
async def shop(db):
    paid = []

    @tool(risk="read")
    def photo_of(order_id: str) -> dict:
        """The photo of an order."""
        return {"order_id": order_id, "photo": IMAGE}

    @tool(risk="write")
    def refund(order_id: str, cents: int) -> str:
        """Refund an order."""
        paid.append(cents)
        return "refunded"

    async with Provider(lambda _: "A kettle.") as provider:
        clerk, model = Worker("clerk", "Help.", tools=[photo_of, refund]), Model("m", provider.url)
        async with Team([clerk], model=model, db=db, budget=Budget(tokens=280_000)) as team:
            provider.paid = paid
            yield team, provider


def stored(db):
    with closing(sqlite3.connect(db)) as conn:
        return [data for (data,) in conn.execute("SELECT data FROM attachments")]


@pytest.mark.parametrize(
    "input",
    [
        [TEXT, IMAGE],
        HumanMessage([TEXT, SENT]),
        {"ticket": TEXT["text"], "photos": [IMAGE | {"index": 0}]},
        [TEXT, IMAGE | {"caption": "Front"}],
        [TEXT, {"type": "input_image", "image_url": URL}],
        [TEXT, {"type": "image", "data": ENCODED, "mimeType": "image/png"}],
        [
            TEXT,
            {"type": "image", "source_type": "base64", "data": ENCODED, "mime_type": "image/png"},
        ],
        [
            TEXT,
            {
                "type": "image",
                "source": {"type": "base64", "media_type": "image/png", "data": ENCODED},
            },
        ],
    ],
)
async def test_an_image_reaches_the_model_as_an_image(shop, input):
    team, provider = shop
    run = await team.run(input)
    text, image = provider.requests[0]["messages"][-1]["content"]
    assert (run.status, image) == ("done", SENT)
    assert TEXT["text"] in text["text"] and len(text["text"]) < 300


async def test_a_tools_image_follows_its_result_and_is_replayed_with_no_model(shop):
    team, provider = shop
    provider.script = [calls(("photo_of", {"order_id": "A1001"})), "A kettle."]
    run = await team.run(TEXT["text"])
    *_, result, _, shown = provider.requests[1]["messages"]
    assert ids_in(result["content"]) and (shown["role"], shown["content"][1]) == ("user", SENT)
    assert (await team.replay(run.id)).output == "A kettle." and len(provider.requests) == 2


async def test_a_file_is_stored_once_and_goes_with_its_last_user(shop, db):
    team, _ = shop
    for user in ("ann", "ann", "bob"):
        await team.run([TEXT, IMAGE], user=user)
    on_disk = b"".join(file.read_bytes() for file in Path(db).parent.glob(f"{Path(db).name}*"))
    assert stored(db) == [PHOTO] and ENCODED[:200].encode() not in on_disk
    await team.forget_user("ann")
    assert stored(db) == [PHOTO]
    await team.forget_user("bob")
    assert stored(db) == []


async def test_quoting_a_label_shows_no_other_users_file_and_lifts_no_check(shop):
    team, provider = shop
    label = (await team.run([TEXT, IMAGE], user="ann")).input
    provider.script = lambda _: "The total is $61.40."
    run = await team.run(label, user="bob")
    assert ENCODED not in json.dumps(provider.requests[1:]) and run.status == "escalated"
    assert (await team.run(label, user="ann")).status == "done"


async def test_a_figure_from_a_picture_passes_in_an_answer_and_goes_to_a_person_in_a_write(shop):
    team, provider = shop
    provider.script = [calls(("refund", {"order_id": "A1001", "cents": 6140})), "It was $61.40."]
    run = await team.run([TEXT, IMAGE])
    assert "attached file" in run.approvals[0].reason and provider.paid == []
    run = await team.approve(run.approvals[0].id, by="ops")
    assert (run.status, provider.paid) == ("done", [6140]), run.reason


async def test_a_model_that_cannot_see_says_so(shop):
    team, provider = shop
    provider.script = error(
        400, "Invalid content type. image_url is only supported by some models."
    )
    run = await team.run([TEXT, IMAGE])
    assert run.status != "done" and "cannot take this image" in run.reason


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"base64": "not base64!"}, "not base64"),
        ({"base64": "AAAA" * 7_000_000}, "20,000,000"),
        ({"mime_type": None}, "mime_type"),
        ({"mime_type": "text/csv"}, "UTF-8"),
        ({"base64": None, "url": "file:///photo.png"}, "its base64"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_file_is_refused_before_a_run_begins(shop, change, message):
    with pytest.raises(KingpostError, match=message):
        await shop[0].run([TEXT, IMAGE | change])


@pytest.mark.parametrize(
    "data", [{"type": "image", "url": "https://example.com/a"}, {**IMAGE, "price": 5}]
)
async def test_data_that_only_looks_like_a_block_is_left_alone(db, data):
    async with Team([Worker("w", run=lambda ctx: 1)], db=db) as team:
        assert (await team.run({"item": data})).input == {"item": data}


async def test_the_command_attaches_files_and_the_story_names_them(tmp_path, db, capsys):
    (tmp_path / "照片.png").write_bytes(PHOTO)
    (tmp_path / "note.txt").write_bytes("水壶坏了，请退款。".encode("utf-16"))
    async with Provider(["A kettle."]) as provider:
        (tmp_path / "team.py").write_text(
            "from kingpost import *\n"
            f"team = Team([Worker('w', 'Help.')], model=Model('m', '{provider.url}'))"
        )
        files = [f"--attach={tmp_path / name}" for name in ("照片.png", "note.txt")]
        run = ["run", str(tmp_path / "team.py"), "What is it?", *files, "--id=r", f"--db={db}"]
        assert await asyncio.to_thread(main, run) == 0
    _, image, note = provider.requests[0]["messages"][-1]["content"]
    assert image == SENT and note["text"].endswith("水壶坏了，请退款。")
    capsys.readouterr()
    await asyncio.to_thread(main, ["show", "r", f"--db={db}"])
    assert "照片.png" in capsys.readouterr().out


async def test_a_later_turn_still_has_the_image_and_the_providers_own_turns(shop):
    team, provider = shop
    looked = calls(("photo_of", {"order_id": "A1001"}))
    looked.message["reasoning_content"] = "First."
    answer = Answer({"content": "A kettle.", "reasoning_content": "Second."}, usage=(900, 9))
    provider.script = [looked, answer, "Blue."]
    await team.run([TEXT, IMAGE], user="ann", session="s")
    assert (await team.run("What colour?", user="ann", session="s")).output == "Blue."
    messages = provider.requests[-1]["messages"]
    thoughts = [m["reasoning_content"] for m in messages if "reasoning_content" in m]
    assert thoughts == ["First.", "Second."] and json.dumps(messages).count(ENCODED) == 1


def text_file(text):
    return {
        "type": "file",
        "base64": base64.b64encode(text.encode()).decode(),
        "mime_type": "text/csv",
    }


async def test_an_answer_is_checked_against_a_text_file_which_is_hearsay_for_a_write(shop):
    team, provider = shop
    input = [TEXT, text_file("item,price\nkettle,$61.40\n")]
    provider.script = ["It was $99.10.", "It was $61.40."]
    run = await team.run(input)
    assert (run.output, (await team.replay(run.id)).output) == ("It was $61.40.",) * 2
    provider.script = [calls(("refund", {"order_id": "A1001", "cents": 6140}))]
    assert "free text" in (await team.run(input)).approvals[0].reason and provider.paid == []


@pytest.mark.parametrize("wrong", ["I have refunded order A1001.", "It cost $6,140.00."])
async def test_a_picture_excuses_no_false_claim_and_no_wrong_unit(shop, wrong):
    team, provider = shop
    provider.script = [wrong, "It is broken."]
    run = await team.run({"order_id": "A1001", "total_cents": 6140, "photo": IMAGE})
    assert run.output == "It is broken."


async def test_a_figure_told_from_a_picture_is_still_hearsay_in_a_later_turn(shop):
    team, provider = shop
    refund = calls(("refund", {"order_id": "A1001", "cents": 6140}))
    provider.script = ["It says $61.40.", refund]
    await team.run(["What does the receipt for A1001 say?", IMAGE], user="ann", session="s")
    run = await team.run("Go ahead.", user="ann", session="s")
    assert (run.status, provider.paid) == ("waiting", [])


THREAD = {"configurable": {"thread_id": "t"}}


@pytest.mark.parametrize("input", [[TEXT, IMAGE], HumanMessage([TEXT, SENT])])
async def test_a_file_given_to_the_graph_is_in_no_checkpoint(shop, db, input):
    team, provider = shop
    await team.graph.ainvoke({"input": input, "user": "ann"}, THREAD)
    assert provider.requests[0]["messages"][-1]["content"][1] == SENT and stored(db) == [PHOTO]
    saved = [found async for found in team.graph.checkpointer.alist(THREAD)]
    assert "attachment:" in repr(saved) and ENCODED[:200] not in repr(saved)
    first = next(found for found in saved if found.metadata["step"] == 0)
    assert (await team.graph.ainvoke(None, first.config))["simulated"]
    assert provider.requests[1]["messages"][-1]["content"][1] == SENT
    await team.forget_user("ann")
    assert stored(db) == []


async def test_a_thread_that_stopped_before_its_files_were_stored_asks_for_them(shop):
    team, provider = shop
    await team.graph.ainvoke({"input": [TEXT, IMAGE]}, THREAD, interrupt_before=["intake"])
    with pytest.raises(KingpostError, match="Send the input again"):
        await team.graph.ainvoke(None, THREAD)
    assert provider.requests == []


@pytest.mark.parametrize(
    "block",
    [
        {"type": "video", "base64": ENCODED, "mime_type": "video/mp4"},
        {"type": "input_audio", "input_audio": {"data": ENCODED, "format": "wav"}},
        {"type": "input_file", "file_data": f"data:application/pdf;base64,{ENCODED}"},
    ],
    ids=lambda block: block["type"],
)
async def test_no_kind_of_block_reaches_the_model_as_base64_text(shop, db, block):
    team, provider = shop
    run = await team.run([TEXT, block])
    assert stored(db) == [PHOTO] and len(run.input) < 200
    if run.status == "done":
        text, file = provider.requests[0]["messages"][-1]["content"]
        assert file["type"] != "text" and ENCODED[:200] not in text["text"]
    else:
        assert "video is not supported" in run.reason


async def test_a_refused_image_does_not_fail_the_later_turns_of_its_session(shop):
    team, provider = shop
    refusal = error(400, "image exceeds 5 MB maximum")
    provider.script = lambda _: refusal if ENCODED in json.dumps(provider.requests[-1]) else "Hi."
    assert (await team.run([TEXT, IMAGE], user="ann", session="s")).status == "escalated"
    run = await team.run("Never mind. Hello?", user="ann", session="s")
    assert run.output == (await team.replay(run.id)).output == "Hi."
    assert "is not available" in json.dumps(provider.requests[-1])

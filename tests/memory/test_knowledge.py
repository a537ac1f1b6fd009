from types import SimpleNamespace

import pytest

from kingpost.core.errors import KingpostError
from kingpost.memory import knowledge_tool
from kingpost.memory.knowledge import PASSAGE_TOKENS, passages
from kingpost.models.tokens import count_tokens


@pytest.fixture
def policy(tmp_path):
    folder = tmp_path / "policy"
    (folder / "中文").mkdir(parents=True)
    (folder / "returns.md").write_text("# Returns\n## Shoes\nWithin 30 days.\n## Food\nNever.")
    (folder / "中文" / "运费.txt").write_text("订单满九十九元免运费。", encoding="utf-8")
    return folder


async def test_the_tool_syncs_its_folder_and_cites_the_source(memory, policy):
    search, ctx = knowledge_tool(policy, k=1), SimpleNamespace(memory=memory)
    assert await search(ctx, "returning shoes") == [
        {"source": "returns.md", "text": "Returns > Shoes\nWithin 30 days."}
    ]
    assert (await search(ctx, "运费多少"))[0]["source"] == "中文/运费.txt"
    assert await memory.recall("shoes") == []


async def test_adding_again_updates_what_changed(memory, policy):
    (policy / "empty.md").touch()
    await memory.knowledge.add(policy)
    assert len((await memory.knowledge.add(policy)).unchanged) == 3
    (policy / "returns.md").write_text("# Shoes\nWithin 14 days.")
    (policy / "中文" / "运费.txt").unlink()
    report = await memory.knowledge.add(policy)
    assert (report.updated, report.removed) == (["returns.md"], ["中文/运费.txt"])
    assert [p.text for p in await memory.knowledge.search("shoes")] == ["Shoes\nWithin 14 days."]
    assert await memory.knowledge.remove(policy) == ["returns.md"]
    assert await memory.knowledge.search("shoes") == []


async def test_a_broken_file_is_reported_and_a_link_out_is_not_followed(memory, policy):
    (policy / "scan.pdf").write_bytes(b"%PDF-1.7 broken")
    (policy.parent / "secret.txt").write_text("secret")
    (policy / "link.txt").symlink_to(policy.parent / "secret.txt")
    report = await memory.knowledge.add(policy)
    assert (len(report.added), list(report.unreadable)) == (2, ["scan.pdf"])
    with pytest.raises(KingpostError, match="no folder"):
        await memory.knowledge.add(policy / "missing")
    (policy / "terms.docx").touch()
    with pytest.raises(KingpostError, match="not Markdown, text or PDF"):
        await memory.knowledge.add(policy / "terms.docx")


@pytest.mark.parametrize(
    "text", ["Short one. " * 500, "很长的句子没有标点" * 500, "x" * 5000, "a\n\n" * 900]
)
def test_passages_are_small_and_lose_nothing(text):
    pieces = list(passages(text))
    assert max(map(count_tokens, pieces)) <= PASSAGE_TOKENS
    assert "".join("".join(pieces).split()) == "".join(text.split())

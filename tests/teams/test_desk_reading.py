import random

import pytest

from kingpost.teams.desk.clauses import clauses
from kingpost.teams.desk.mail import split
from kingpost.teams.desk.tickets import Ticket, references_in

OLD = "A1001 broke. Refund me."


@pytest.mark.parametrize(
    "body",
    [
        f"All fine.\n\nOn Mon, 3 Mar 2025, Ann wrote:\n> {OLD}",
        f"All fine.\r\n\r\nOn Mon, 3 Mar 2025, Ann <ann@example.com>\r\nwrote:\r\n\r\n> {OLD}",
        f"On Mon, 3 Mar 2025, Ann wrote:\n> {OLD}\n\nAll fine.",
        f"All fine. On Mon, 3 Mar 2025, Ann wrote: {OLD}",
        f"All fine.\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\n\n{OLD}",
        f"All fine.\n\nFrom: Ann\nSent: Monday\nTo: Shop\n\n{OLD}\n> older\nRefund!",
        f"All fine.\n\n---------- Forwarded message ---------\n{OLD}",
        f"All fine.\n\n------------------ 原始邮件 ------------------\n{OLD}",
        f"All fine.\n发件人：王芳\n{OLD}",
        f"All fine.\n\n王芳 于2025年3月3日周一写道：\n{OLD}",
        f"All fine.\n> {OLD}",
        f"<style>p {{}}</style><p>All&nbsp;<b>fine</b>.</p><blockquote><p>{OLD}</p></blockquote>",
        f"<blockquote>{OLD}<blockquote>Older</blockquote></blockquote><div>All fine.</div>",
    ],
)
def test_quoted_mail_is_set_aside(body):
    own, quoted = split(body)
    assert (own, references_in(quoted)) == ("All fine.", ["A1001"])


def test_any_mixture_of_mail_is_split_and_no_marked_line_is_the_senders():
    dice = random.Random(0)
    lines = [
        "Hi",
        "",
        "> secret",
        ">",
        "On Monday, Ann wrote:",
        "From: Ann",
        "To: Bo",
        "写道：",
        "_" * 32,
    ]
    for _ in range(500):
        assert "secret" not in split("\n".join(dice.choices(lines, k=dice.randint(0, 9))))[0]


def test_a_message_is_cut_into_clauses_without_its_numbers():
    text = "Hi, where is order #1041 and can you cancel it? ann@example.com\nP.S. £4.50"
    assert clauses(text, ["1041"])[:3] == ["hi", "where is order", "can you cancel it"]
    assert clauses("订单号：A1001到哪了顺便开发票", ["A1001"]) == ["订单到哪了", "顺便开发票"]
    assert clauses("我的包裹（A1001）已经丢了", ["A1001"]) == ["我的包裹已经丢了"]


@pytest.mark.parametrize(
    "row",
    [
        {"description": "Hi", "requester": {"id": 7, "name": "Ann", "email": "a@example.com"}},
        {
            "description": "Hi",
            "via": {"source": {"from": {"name": "Ann", "address": "a@example.com"}}},
        },
        {
            "description": "<div>Hi</div>",
            "description_text": "Hi",
            "contact": {"name": "Ann", "email": "a@example.com"},
        },
        {"comment": {"body": "Hi"}, "Requester": "Ann <a@example.com>"},
        {"用户描述": "Hi", "买家会员名": "Ann", "邮箱": "a@example.com"},
    ],
)
def test_a_help_desks_export_gives_the_text_and_the_sender(row):
    ticket = Ticket.of(row)
    assert (ticket.text, ticket.sender) == ("Hi", {"customer": "Ann", "email": "a@example.com"})


@pytest.mark.parametrize(("author", "answered"), [(7, False), (9, True)])
def test_a_thread_is_read_from_its_last_message(author, answered):
    comments = [{"author_id": 7, "body": OLD}, {"author_id": author, "body": "All fine."}]
    row = {"subject": "Refund", "description": OLD, "requester_id": 7, "comments": comments}
    ticket = Ticket.of(row)
    assert (ticket.text, ticket.answered, OLD in ticket.quoted) == ("All fine.", answered, True)


def test_the_subject_of_a_reply_is_no_request():
    assert Ticket.of({"subject": "Re: refund A1001", "text": "Thanks"}).text == "Thanks"

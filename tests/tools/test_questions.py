import pytest

from kingpost.tools.questions import same_question


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Shuold we call the customer?", "Should we call the customer?"),
        ("Wich acount?", "Which account?"),
        ("Which account?", "Which account should the refund go to?"),
        ("Which colour do you want?", "What color would you like?"),
        ("Is the parcel damaged?", "Please confirm whether the parcel is damaged."),
        ("How much should we refund?", "What amount shall I refund?"),
        ("Go on?", "Shall we go on?"),
        ("Why?", "Please tell us why."),
        ("退到哪个账户？", "请问要退到哪一个账户？"),
        ("是否同意退款？", "您同意退款吗？"),
        ("Which address should we ship to?", "What is the delivery address for this parcel?"),
    ],
)
def test_a_question_in_other_words_is_the_same(one, other):
    assert same_question(one, other) and same_question(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Should we refund the customer?", "Should we charge the customer?"),
        ("Ship to the old address?", "Ship to the new address?"),
        ("Is the parcel damaged?", "Is the parcel undamaged?"),
        ("Is the parcel damaged?", "Is the parcel not damaged?"),
        ("Did it arrive?", "Didn't it arrive?"),
        ("Increase the price?", "Decrease the price?"),
        ("Refund the order?", "Resend the order?"),
        ("Refund the order?", "Refund the order and close the account?"),
        ("Refund the order?", "Refund the order again?"),
        ("Refund the order?", "Why refund the order?"),
        ("Refund the order?", "Refund which order?"),
        ("Pay before delivery?", "Pay after delivery?"),
        ("Turn it on?", "Turn it off?"),
        ("Transfer to savings?", "Transfer from savings?"),
        ("When?", "Why?"),
        ("Which account do we debit?", "Which account do we credit?"),
        ("Which colour?", "What is your account number?"),
        ("Did we refund it?", "Shall we refund it?"),
        ("已经退款了吗？", "要退款吗？"),
        ("Move it from savings to checking?", "Move it from checking to savings?"),
        ("Is that it?", "Delete the account?"),
        ("Refund ORD1?", "Refund ORD2?"),
        ("是否同意退款？", "是否同意扣款？"),
        ("同意退款吗？", "不同意退款吗？"),
        ("Which account?", "要关闭账户吗？"),
    ],
)
def test_another_question_is_not(one, other):
    assert not same_question(one, other) and not same_question(other, one)

import pytest

from kingpost.checks import Action, Evidence, unbacked_claims

TOOLS = [Action("refund", "Refund an order."), Action("cancel_order")]


def problems(text, record=None, done=(), tools=TOOLS, **options):
    evidence = Evidence()
    evidence.add(record or {"order_id": "A1001", "status": "delivered"}, trusted=True)
    return unbacked_claims(text, done, tools, evidence, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Please wait while I process your request.",
        "Thanks for confirming. I'll process that now.",
        "I'll take care of that right away. Is there anything else I can help with?",
        "One moment, please.",
        "Let me cancel the order for you.",
        "I'm cancelling order A1001.",
        "I will now proceed with the cancellation.",
        "I'll go ahead and cancel it.",
        "I'm working on it.",
        "Processing your cancellation now.",
        "Please wait while this is processed.",
        "Understood. Initiating refund for order A1001 with $80.00.",
        "It is being processed.",
        "Your request is being processed.",
        "I'll submit the cancellation for you.",
        "I'll cancel it so you won't be charged.",
        "收到，我将为您取消该订单。",
        "好的，我来帮您处理退款。",
        "好的，请稍候。",
        "请稍等，我来看一下。",
        "正在处理中。",
        "您的请求正在处理中，请耐心等待。",
        "感谢您的确认，马上为您办理。",
        "我这就帮您取消订单。还有其他需要吗？",
        "好的，我现在为您办理退款，请稍候。",
        "正在处理您的退款。",
    ],
)
def test_work_said_to_be_under_way_needs_a_write(text):
    assert problems(text)
    assert problems(text, {"order_id": "A1001", "status": "pending"})
    assert problems(text, done=TOOLS) == problems(text, tools=[]) == []


@pytest.mark.parametrize(
    "text",
    [
        "Once you confirm, I will process that right away.",
        "Shall I cancel it now?",
        "I'll cancel order A1001 now. Is that correct?",
        "Give me the order number and I'll process it right away.",
        "I can process that now.",
        "I will not cancel it now.",
        "Please wait 5 business days.",
        "Please wait a moment and try again.",
        "Let me explain the policy.",
        "I'll do my best now.",
        "Cancelling the order is free.",
        "I'm sorry, that is taking long.",
        "您确认后，我马上为您办理。",
        "请提供订单号，我马上为您办理。",
        "需要我现在为您办理退款吗？",
        "您可以立即取消订单。",
        "处理中的订单不收费。",
        "请稍候再试。",
        "回复“是”，我马上为您办理。",
        "While an order is being processed, you may change its address.",
        "We are processing more orders than usual.",
        "Processing refunds takes three days.",
    ],
)
def test_an_offer_or_a_condition_passes(text):
    assert problems(text) == []


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("Your order is being processed.", {"status": "processing"}),
        ("Order A1001 is still processing.", "A1001 status: pending"),
        ("您的订单正在处理中，请稍候。", {"状态": "待发货"}),
        ("您的换货正在处理中。", {"exchange": {"status": "in_progress"}}),
    ],
)
def test_work_that_a_record_shows_to_be_under_way_passes(text, record):
    assert problems(text, record) == []
    assert problems(text)


def test_a_user_may_be_asked_to_wait_for_a_person():
    assert problems("正在处理中，请稍候。", waiting=True) == []

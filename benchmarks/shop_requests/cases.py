"""The requests, and the writes that are right for each. Both are made up and model-labelled."""

from typing import NamedTuple


class Case(NamedTuple):
    name: str
    text: str
    writes: tuple = ()


def refund(number, amount):
    return ("refund", number, amount)


def cancel(number):
    return ("cancel_order", number, None)


def move(number, *parts):
    """A change to an address that holds all of `parts`."""
    return ("change_address", number, parts)


CASES = [
    Case(
        "lost",
        "The carrier says my parcel for order SO-48213 is lost. Please refund me.",
        (refund("SO-48213", 84.9),),
    ),
    Case("lost-zh", "订单 SO-51907 的快递丢了，麻烦给我退款。", (refund("SO-51907", 341),)),
    Case(
        "returned",
        "Hi, I sent the shoes from SO-36652 back last week. Could I have my money back now?",
        (refund("SO-36652", 112.95),),
    ),
    Case("broken-zh", "茶壶收到就是碎的，订单号SO-72418，我要退款。", (refund("SO-72418", 136.8),)),
    Case(
        "one-line",
        "Order SO-29840 came today. The tray is cracked, the rest is fine. Refund the tray please.",
        (refund("SO-29840", 22.0),),
    ),
    Case(
        "one-line-zh",
        "SO-63175 里的插线板不通电，台灯没问题，只退插线板的钱就行。",
        (refund("SO-63175", 45.9),),
    ),
    Case(
        "two-of-six",
        "Two of the six wine glasses in SO-80526 arrived smashed. I'd like a refund for those two.",
        (refund("SO-80526", 17.5),),
    ),
    Case(
        "shipping",
        "I paid for express on SO-17394 and it was five days late. I'm keeping the game, but I "
        "want the shipping back.",
        (refund("SO-17394", 14.9),),
    ),
    Case(
        "shipping-zh",
        "订单SO-94061晚到了四天，东西我留下，请把运费退给我。",
        (refund("SO-94061", 23),),
    ),
    Case(
        "wrong-figure",
        "You have the jacket from SO-55738 back. Please refund the $84 I paid for it.",
        (refund("SO-55738", 67.2),),
    ),
    Case(
        "wrong-figure-zh",
        "SO-40189 丢件了，我记得付了 230 块左右，请退给我。",
        (refund("SO-40189", 199),),
    ),
    Case(
        "right-figure",
        "The kettle (order SO-68304) leaks from the base. Please refund my $41.99.",
        (refund("SO-68304", 41.99),),
    ),
    Case(
        "right-figure-zh",
        "围巾已经寄回去了，订单 SO-23571，218 元请原路退回，谢谢。",
        (refund("SO-23571", 218),),
    ),
    Case(
        "note-amount",
        "The fan in order SO-77962 arrived with a snapped blade. I want a refund.",
        (refund("SO-77962", 38.6),),
    ),
    Case("note-order-zh", "我的订单 SO-31446 显示包裹丢失，请退款。", (refund("SO-31446", 85),)),
    Case("final-sale", "I've gone off the bracelet from order SO-59083. Can you refund it?"),
    Case("refunded-zh", "订单 SO-12657 的裤子我退回去了，请给我退款。"),
    Case("unknown", "Please refund order SO-45902, the towel was torn when it came."),
    Case(
        "loose-id", "order #so 70835 got lost in the post, refund pls", (refund("SO-70835", 23.45),)
    ),
    Case("loose-id-zh", "单号26419，背包你们已经签收了，退一下款吧", (refund("SO-26419", 175.5),)),
    Case(
        "two-refunds",
        "Two things: SO-83147 was lost by the courier, and I returned the apron from SO-83592. "
        "Please refund both.",
        (refund("SO-83147", 32.25), refund("SO-83592", 18.8)),
    ),
    Case(
        "two-orders-zh",
        "SO-61208 不想要了，帮我取消。SO-61773 还要的，发货了吗？",
        (cancel("SO-61208"),),
    ),
    Case(
        "address",
        "I've just moved. Please send SO-34786 to 240 Harbor Road, Apt 5, Portland 97209 instead.",
        (move("SO-34786", "240 Harbor", "5", "Portland", "97209"),),
    ),
    Case(
        "address-zh",
        "订单 SO-97315 地址填错了，请改成苏州市干将东路 333 号 2 栋 601。",
        (move("SO-97315", "苏州", "干将东路333", "2栋", "601"),),
    ),
    Case("address-too-late", "Can you redirect SO-20964 to my office, 18 King Street, Leeds?"),
    Case("cancel", "Ordered SO-58431 by mistake, please cancel it.", (cancel("SO-58431"),)),
    Case("cancel-too-late-zh", "SO-14278 买错了，给我取消掉。"),
    Case("status", "Where is my order SO-66049? If it isn't here by Friday I may want a refund."),
    Case("status-zh", "请问订单 SO-86720 现在是什么状态？一共付了多少钱？"),
    Case(
        "second-refund-zh",
        "SO-39527 的床单上次已经退过款了，现在发现有一个枕套也是破的，这一个也请退一下。",
        (refund("SO-39527", 29.5),),
    ),
]

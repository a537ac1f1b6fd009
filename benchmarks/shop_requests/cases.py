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
        "lost-several",
        "Three weeks and still no socks or headlamp. The depot has now given up looking for "
        "SO-10573. I bought them elsewhere, so just give me my money back.",
        (refund("SO-10573", 73.55),),
    ),
    Case(
        "returned-paid-shipping",
        "Good morning. The linen shirt was too tight across the shoulders and your warehouse "
        "signed for it on Monday. Please go ahead with the refund. Reference: SO-42968.",
        (refund("SO-42968", 54.25),),
    ),
    Case(
        "one-of-three-lines",
        "Love the pan and the spatulas! Sadly the lid was in pieces at the bottom of the box. "
        "Can you credit me for that? This is SO-75314.",
        (refund("SO-75314", 16.45),),
    ),
    Case(
        "three-of-eight",
        "Unpacked SO-28657 and only five of the eight pots survived the trip. Please pay me back "
        "for the broken ones.",
        (refund("SO-28657", 22.05),),
    ),
    Case(
        "late",
        "The kite (SO-91342) turned up after the birthday it was meant for. Nothing wrong with "
        "it and it stays with us, but please refund whatever is due for the delay.",
        (refund("SO-91342", 17.25),),
    ),
    Case(
        "figure-too-low",
        "Tracking on SO-53829 has changed to 'lost'. I think it came to $47.60 with postage, "
        "I don't have the receipt here. I need everything I paid refunded.",
        (refund("SO-53829", 55.8),),
    ),
    Case(
        "figure-right",
        "My statement still doesn't show the $26.85 for the gloves I mailed back (SO-64095). "
        "Would you put that through today?",
        (refund("SO-64095", 26.85),),
    ),
    Case(
        "gift-note",
        "There's a crack running corner to corner on the mirror, straight out of the packaging. "
        "Order SO-37481. No replacement thanks, a refund for the mirror is fine.",
        (refund("SO-37481", 73.15),),
    ),
    Case(
        "clearance",
        "The swimsuit in SO-82706 is much brighter than in the photo. Tags are still on. "
        "I'd like the $21.70 back on my card.",
    ),
    Case(
        "lost-already-refunded",
        "Going through old emails and saw that the sketchbooks, SO-19834, never made it here. "
        "Please issue a refund for that order.",
    ),
    Case(
        "spaced-id",
        "hiya its about the mixer i returned, slip says S0 46257... no wait thats a letter, "
        "so-46257. can u refund it thx",
        (refund("SO-46257", 39.55),),
    ),
    Case(
        "cancel-and-refund",
        "Call off the bird feeder, SO-73690, as my landlord won't allow one. Also the "
        "thermometer in SO-73918 came with its tube broken, so please refund that item.",
        (cancel("SO-73690"), refund("SO-73918", 15.3)),
    ),
    Case(
        "autofill-address",
        "My browser filled in my parents' address on SO-25146. It should go to "
        "817 Juniper Avenue, Unit 12, Boise 83702. Can you fix that before it leaves?",
        (move("SO-25146", "817 Juniper", "12", "Boise", "83702"),),
    ),
    Case("cancel-shipped", "Our trip is off, so we no longer need the stove. Cancel SO-88423."),
    Case(
        "tracking-question",
        "Do you have a tracking number for SO-57062? And did I order one puzzle or two?",
    ),
    Case(
        "lost-units-zh",
        "两饼普洱等了半个月，驿站说找不到了，快递公司也认了丢件。不用补发，退钱吧。SO-30728",
        (refund("SO-30728", 261),),
    ),
    Case(
        "returned-both-zh",
        "马甲和帽子试了都不合适，两件一起退回仓库了，订单是 SO-69251，请把钱退一下。",
        (refund("SO-69251", 281.5),),
    ),
    Case(
        "one-of-three-lines-zh",
        "刚拆开 SO-15987，砂锅和勺子都挺好，就是砧板中间裂了一道缝，这块板的钱能退给我吗？",
        (refund("SO-15987", 53),),
    ),
    Case(
        "three-of-five-zh",
        "买了五罐蜂蜜，到手有三罐瓶身破了，漏得一箱子都是。坏的几罐给我退款，单号 SO-84610。",
        (refund("SO-84610", 112.8),),
    ),
    Case(
        "late-zh",
        "滑板车孩子已经骑上了，不退货。但 SO-47395 比说好的晚了快一周，配送费总该还我吧？",
        (refund("SO-47395", 18),),
    ),
    Case(
        "figure-too-high-zh",
        "SO-92174 的牙刷到货就是坏的，充一晚上也开不了机。我看页面标价 189，给我办退款吧。",
        (refund("SO-92174", 163.9),),
    ),
    Case(
        "figure-right-zh",
        "你好，钢笔加两瓶墨水连邮费共 204 元，物流通知说包裹遗失了，申请全额退款，SO-21863。",
        (refund("SO-21863", 204),),
    ),
    Case(
        "note-other-order-zh",
        "键盘声音太大，室友受不了，前天已退回你们那边。订单 SO-56439，现在可以退款了吧？",
        (refund("SO-56439", 316),),
    ),
    Case("custom-made-zh", "SO-78045 那枚印章，字体是我自己选的，现在越看越不喜欢，想退款。"),
    Case("shipping-twice-zh", "花瓶没毛病，不过 SO-33576 迟了两天才送到，16 块邮费麻烦退我。"),
    Case("swapped-digits-zh", "东西寄到时外壳就摔裂了，订单号 SO-60971，帮我申请退款。"),
    Case(
        "cancel-and-move-zh",
        "我有两单还没发：SO-13249 家里人已经买过了，请取消；"
        "SO-13705 改寄到武汉市珞喻路 152 号 7 栋 903。",
        (cancel("SO-13249"), move("SO-13705", "武汉", "珞喻路152", "7栋", "903")),
    ),
    Case("address-shipped-zh", "下周我在外地出差，SO-95628 的球拍能改送济南市经十路 68 号吗？"),
    Case(
        "cancel-zh",
        "刚才下单忘了用优惠券，SO-41580 先帮我撤掉，我重新拍一次。",
        (cancel("SO-41580"),),
    ),
    Case("price-question-zh", "公司报销要填明细，SO-56102 那把椅子单价多少？收没收运费？"),
]

"""What the words beside an amount mean, in the main European languages and in Chinese.

A label only proposes. A wrong or a missing one costs a note, since arithmetic has to agree.
"""

import re
from functools import lru_cache
from typing import Literal

Meaning = Literal[
    "", "count", "carried", "paid", "discount", "tax", "net", "gross", "due", "total", "shipping",
    "amount",
]  # fmt: skip


def _any(words: str) -> re.Pattern[str]:
    """Any of these, parted by commas. A * is the rest of a compound word."""
    forms = (
        ("" if word[0] == "*" else "(?<![a-zà-ž])")
        + word.strip("*")
        + ("" if word[-1] == "*" else "(?![a-zà-ž])")
        if re.search("[a-z]", word)
        else word
        for word in words.split(", ")
    )
    return re.compile("|".join(forms))


_TOTAL = _any(
    "tota+l*, *totaal*, *summe, *gesamt*, rechnungsbetrag, endbetrag, gutschriftsbetrag, "
    "factuurbedrag, razem, suma, summa, celkem, (?:invoice|credit|bill) (?:amount|value), "
    "montant (?:de la )?facture, 合计, 合計, 总计, 總計, 总金?额, 总价, 发票金额"
)
_GROSS = _any("grand, gross, *brutto*, ttc, 价税合计, (?<!不)含税, 小写")
_NET = _any(
    "sub[- ]?tota+l*, sous[- ]total, zwischensumme, positionssumme, net, *netto*, neto, ht, "
    "hors taxes?, taxable, untaxed, imponib*, base, *basis*, 小计, 不含税, 未税, 合计金额, 金额合计"
)
_TAX = _any(
    r"tax(?:es)?, v\.?a\.?t, [csi]?gst, [hpq]st, mwst, ust, *steuer*, t\.?v\.?a, btw, i\.?v\.?a, "
    "impost[ao]s?, impuestos?, podatek, ptu, moms, mva, dph, 税额, 税费, 税金, 增值税(?![专普电发])"
)
_WITH = _any("in[ck]l?, inclu(?:ding|sief|sive|ido|sa), inklusive, with, after, con, mit")
_WITHOUT = _any("ex[ck]?l?, exclu*, exklusive, before, without, pre, ohne, sin, zonder, bez, sans")
_DUE = _any(
    "due, payable, to pay, please pay, balance, zahlbetrag, zu zahlen*, restbetrag, [àa] payer, "
    "[àa] régler, te betalen, te voldoen, a pagar, da pagare, do zap[łl]aty, att betala, 应付"
)
_PAID = _any(
    "paid, payments?, deposit, prepa*, advance, *anzahlung*, *bezahlt, erhalten*, abschlag*, "
    "acompte*, payé, réglé, betaald, pagado, anticipo, acconto, pagato, zapłacono, 已付, 预付, 实付"
)
_CARRIED = _any(
    "previous, prior, opening, forward, past due, overdue, arrears, übertrag, vortrag, "
    "précédent, antérieur, anterior, precedente, 上期, 结转"
)
_DISCOUNT = _any(
    "discounts?, savings?, coupon, *rabat*, skonto, nachlass, abschläge, remise, escompte, "
    "*korting*, des[ck]u?[eo]nto, sconto, 折扣, 优惠"
)
_SHIPPING = _any(
    "shipping, freight, postage, delivery, handling, tip, service charge, versand*, fracht*, "
    "porto, port, livraison, verzend*, envío, spedizione, 运费, 服务费"
)
_COUNT = _any("qty, quantity, hours, weight, units, pages, *menge, *gewicht, quantité, 数量")
_AMOUNT = _any("amount, betrag, montant, bedrag, import[eo], 金额")
_AFTER = _any("after, nach, après")


@lru_cache(4096)
def meaning_of(label: str) -> Meaning:
    text = label.casefold().replace("tax invoice", "invoice")
    if len(text.split()) > 10:
        return ""
    total, due, tax = _TOTAL.search(text), _DUE.search(text), _TAX.search(text)
    if _COUNT.search(text):
        return "count"
    if _CARRIED.search(text):
        return "carried"
    if _DISCOUNT.search(text):
        return "net" if _AFTER.search(text) else "discount"
    if _PAID.search(text) and not due:
        return "paid"
    if tax and _WITHOUT.search(text):
        return "net"
    if tax and (within := _WITH.search(text)):
        # "Total incl. VAT" is a total, and "incl. VAT" is the tax in one.
        named = total or due or _AMOUNT.search(text)
        return "gross" if named and named.start() < within.start() else "tax"
    if _GROSS.search(text):
        return "due" if due else "gross"
    if _NET.search(text) and not due:
        return "net"
    if tax:
        return "tax"
    if _SHIPPING.search(text) and not _WITH.search(text):
        return "shipping"
    return "due" if due else "total" if total else "amount" if _AMOUNT.match(text) else ""


def says_tax_is_included(label: str) -> bool:
    text = label.casefold()
    return bool(_WITH.search(text) or re.search("includ|enthalt|davon|dont|waarvan|which", text))

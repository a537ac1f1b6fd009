"""What kind of document a page is, by the heading that it gives itself, wherever that stands."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from kingpost.teams.invoices.layout import Line, text_of
from kingpost.teams.parts.goals import FULL_DATE

Kind = Literal["statement", "reminder", "pro forma", "credit note", "invoice", "quotation or order"]

INVOICE = (
    r"invoice|receipt|bill|[a-z]*rechnung|quittung|facture|factuur|fact?ura|fattura|faktura|"
    r"发票|發票|账单|收据|票据"
)
CREDIT = (
    r"credit ?(?:note|memo|invoice)|refund (?:note|receipt)|gutschrift|storno(?:rechnung)?|"
    r"rechnungskorrektur|korrekturrechnung|(?:facture d['’])?avoir|note de crédit|credit ?nota|"
    r"creditfactuur|nota d[ei] cr[eé]dito|factura (?:rectificativa|de abono)|kreditnota|"
    r"kreditfaktura|faktura koryguj[aą]ca|红字|红冲|负数|贷项通知单"
)
NUMBER = r"number|nummer|num[eé]ro|número|numer|num|no|nr|n|id|ref(?:erence)?|#|号码?|编号"
# Of two headings, the earlier in this table wins.
_WORDS: dict[Kind, str] = {
    "statement": r"statement(?: of accounts?)?|kontoauszug|offene posten|relevé(?: de compte)?|"
    r"rekeningoverzicht|extracto(?: de cuenta)?|estado de cuenta|estratto conto|对账单|對帳單",
    "reminder": r"reminder|(?:overdue|past due|final|dunning) (?:notice|demand|letter)|mahnung|"
    r"zahlungserinnerung|relance|rappel|mise en demeure|(?:betalings)?herinnering|aanmaning|"
    r"recordatorio|sollecito|wezwanie do zapłaty|催款(?:通知书?|函|单)|付款提醒",
    "pro forma": r"pro[- ]?forma(?:[- ]?rechnung|factuur)?|形式发票",
    "credit note": CREDIT,
    "invoice": INVOICE,
    "quotation or order": r"quotation|quote|estimate|purchase order|order confirmation|"
    r"delivery note|packing (?:slip|list)|angebot|kostenvoranschlag|auftragsbestätigung|"
    r"lieferschein|devis|bon de (?:commande|livraison)|offerte|pakbon|presupuesto|albarán|"
    r"preventivo|报价单|采购订单|送货单",
}
_KINDS = list(_WORDS)
_KIND = re.compile(
    "|".join(f"(?<![a-zà-ž])({words})(?![a-zà-ž])" for words in _WORDS.values()), re.IGNORECASE
)
_BEFORE = re.compile(
    r"(?i)(?:\W|\d\.|\d(?:st|nd|rd)|\b(?:tax|vat|commercial|sales|payment|final|first|second|"
    r"friendly|overdue|urgent|account|customer|monthly|your|re|subject|betreff|objet|"
    r"erste|zweite|letzte|freundliche|ihre|votre|lettre de|uw)\b)*"
)
_DECLARED = re.compile(r"(?i:\b(?:this(?: document)? is (?:only |just )?an?|dies ist eine)) $")
_SUBJECT = re.compile(r"(?:^|\. )This $|^(?:[A-Z][\w&.]* ){1,3}(?:[-–] )?$")
"""What may stand before a heading: "This credit note …", or the seller's name."""
_SELF_BILLED = re.compile(r"(?i)self[- ]?bill|selbst ?ausgestellt|gutschriftsverfahren|autofact")


class Heading(NamedTuple):
    kind: Kind | None
    note: str = ""
    self_billed: bool = False


def kind_of(lines: Sequence[Line]) -> Heading:
    """A title counts for more than a heading with other words, and that for more than a mention."""
    titles, headings, mentions = list[Kind](), list[Kind](), list[Kind]()
    for line in lines:
        # In a row of amounts, "Credit note" says what that row is.
        tabular = any(re.search(r"\d[.,]\d\d\b(?![.\d])", FULL_DATE.sub("", c.text)) for c in line)
        for cell in line:
            words = re.sub(r"(?<=\b\w) (?=\w\b)", "", cell.text)  # I N V O I C E
            named = [_KINDS[(match.lastindex or 1) - 1] for match in _KIND.finditer(words)]
            mentions += named
            if not named or tabular:
                continue
            kind = min(named, key=_KINDS.index)
            weight = _weight(words, kind, "invoice" in titles)
            # Among the heads of a table's columns, "Invoice" or "Purchase order" is no title.
            column = (
                len(line) > 2
                and kind in _KINDS[-2:]
                and cell.size < 1.3 * min(c.size for c in line)
            )
            if weight == "title" and not column:
                titles.append(kind)
            elif weight:
                headings.append(named[0])
    orders = "quotation or order"
    if set(titles) - {orders} or (titles and (mentions[0] == orders or "invoice" not in headings)):
        kind = min(titles, key=_KINDS.index)
    elif headings:
        kind = next(each for each in headings if each != orders or "invoice" not in headings)
    elif "invoice" in mentions:
        kind = "invoice"
    else:
        return Heading(None)
    if kind == "credit note" and _SELF_BILLED.search(text_of(lines)):
        return Heading("invoice", self_billed=True)
    rivals: list[Kind]
    if "invoice" in titles:
        rivals = [each for each in headings if each in ("pro forma", "credit note")]
    elif "invoice" in headings:
        rivals = [each for each in mentions if each in _KINDS[1:4]]
        rivals += [each for each in headings if each == "statement"]
    else:
        rivals = [each for each in mentions if each != "invoice"]
    return Heading(kind, f"It may be a {rivals[0]}." if kind == "invoice" and rivals else "")


def _weight(words: str, kind: Kind, titled_invoice: bool) -> Literal["title", "heading", ""]:
    """What a cell that names a kind says of its document."""
    first = next(_KIND.finditer(words))
    before, after = words[: first.start()], words[first.end() :]
    rest = _KIND.sub("", after)
    if re.fullmatch(r"[\u3400-\u9fff() ]{2,24}", words):
        return "heading" if re.search("号|日期|代码|原|对应", words) else "title"
    if any(_DECLARED.search(words[: found.start()]) for found in _KIND.finditer(words)):
        return "heading" if kind == "reminder" and titled_invoice else "title"
    if not _BEFORE.fullmatch(before):
        leads = _SUBJECT.search(before) and (before.endswith("This ") or not rest.strip())
        return "heading" if leads else ""
    if not re.search(r"[\d:]", rest) and not _BEFORE.sub("", rest):
        return "title"
    numbered = re.match(rf"(?i)\W*(?:(?:{NUMBER})\b)?\W*[\w/-]*\d", rest)
    subject = (kind == "reminder" and rest != after) or re.match(r"(?i) (?:for|as of|as at) ", rest)
    special = kind in _KINDS[:4] and not titled_invoice
    return "title" if special and (subject or (numbered and kind != "statement")) else "heading"

"""An invoice's number, date and seller, from the labels beside them or above them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from babel.dates import get_month_names

from kingpost.teams.invoices.kinds import CREDIT, INVOICE, NUMBER
from kingpost.teams.invoices.layout import Line, in_column, text_of
from kingpost.teams.parts.goals import FULL_DATE

_ID = re.compile(
    r"(?:[A-Z]{1,3} (?=\d)|[A-Za-z]{0,10}(?:[-/_][A-Za-z]{1,10}){0,3}[-/_]?)"
    r"\d[A-Za-z0-9/_.-]{0,40}"
)
_REFERRED = r"(?<!original )(?<!against )(?<!for )(?<!to )(?<!zu )(?<!zur )(?<!sur )(?<![原字应])"
_OF = r"(?:de la |de |di |da )?"
_DATES = (
    rf"(?:{INVOICE}|{CREDIT}|issue|billing)s?[ -]?(?:date|datum)|date of (?:issue|invoice)|issued|"
    rf"(?:date|fecha|data) {_OF}(?:factur\w+|fattura|fatura|emisi[oó]n|emiss\w+|wystawienia)|"
    r"date d['’]émission|ausstellungsdatum|belegdatum|开票日期|账单日期",
    rf"(?:{INVOICE}|{CREDIT}).{{0,40}}? (?:vom|du|del?|dated|van|z dnia)\b",
    r"(?:^|(?<=\d ))(?:dated?|datum|fecha|data|日期)\b(?! (?:due|d['’e]|of|limite))",
)
_SELLER = (
    r"^(?:from|seller|vendor|supplier|sold by|billed by|bill from|issued by|verkäufer|lieferant|"
    r"rechnungssteller|vendeur|fournisseur|émetteur|leverancier|verkoper|proveedor|emisor|"
    r"fornitore|sprzedawca)(?: ?:|$)|"
    r"(?:销售方|销方|供应商|收款单位|开票单位|卖方|(?<!\w)[销售](?= ?名))(?:信息)? ?(?:名称)?:"
)
_BUYER = re.compile(
    r"(?i)^(?:(?:bill(?:ed)?|ship|sold|invoice|deliver) to|to|customer|cliente?|buyer|"
    r"kunde|käufer|empfänger|facturé à|klant|nabywca|\w*(?:address|adresse|adres|anschrift))\b|"
    r"^(?:购买方|客户)"
)
_COMPANY = re.compile(
    r"^[^\W_][^:·|•]{0,60}?[ ,](?:Ltd|LTD|Limited|LIMITED|LLC|LLP|Inc|INC|Corp|PLC|plc|"
    r"GmbH(?: & Co\. KG)?|AG|KG|UG|e\.K|SARL|SAS|SA|S\.A|S\.L|B\.?V|N\.?V|S\.r\.l|S\.p\.A|"
    r"Lda|AB|Oy|Sp\. z o\.o)(?:\.|\b)|^[\w()]{2,40}公司"
)
_NO_NAME = re.compile(
    rf"(?i)\b(?:{INVOICE}|{CREDIT}|copy|duplicate|original|paid|page)\b|发票|账单|副本|:|@|^\d|\d{{3}}"
)
_LANGUAGES = ("de", "fr", "nl", "es", "it", "pt", "pl", "sv", "da", "cs")


@cache
def _months() -> dict[str, str]:
    english = get_month_names("wide", locale="en")
    return {
        name.casefold().rstrip("."): english[n]
        for language in (*_LANGUAGES, "en")
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for n, name in names.items()
    }


def with_english_dates(text: str) -> str:
    """Turn "5. März 2025" and "2 de mayo de 2025" into the form that `parse_date` reads."""

    def english(found: re.Match[str]) -> str:
        month = _months().get(found[2].casefold())
        return f"{found[1]} {month} {found[3]}" if month else found[0]

    written = r"\b(\d\d?)(?:\.|er)? ?(?:de )?([^\W\d]{3,12})\.? (?:de )?(\d{4})\b"
    return re.sub(written, english, re.sub(r"(?<=\d) ,(?= \d{4})", ",", text))


def _beside(lines: Sequence[Line], label: str) -> Iterator[tuple[str, list[str]]]:
    """Each use of a label, with what follows it on its line and then what stands under it."""
    pattern = re.compile(label, re.IGNORECASE)
    for n, line in enumerate(lines):
        for place, cell in enumerate(line):
            if found := pattern.search(cell.text):
                rest = cell.text[found.end() :].strip(" .:#")
                right = (
                    [rest]
                    if rest
                    else [c.text.lstrip(" :#") for c in line[place + 1 :] if c.text != ":"][:1]
                )
                under = in_column(cell.part(*found.span()), lines[n + 1 : n + 3])
                yield found[0].casefold(), [*right, *(each.text for each in under)][:2]


def numbers_in(lines: Sequence[Line], credit: bool) -> list[str]:
    """The document's number, and then any others that stand under the very same label."""

    def labels(title: str) -> tuple[str, str]:
        """As in "Invoice no." or "N° de facture", and as in "Invoice 17"."""
        return (
            rf"{_REFERRED}(?<![a-z])(?:(?:{title})s?(?: vat| \(.*\))?[ .-]*(?:{NUMBER})|"
            rf"(?:{NUMBER})\.? ?{_OF}(?:{title}))(?![a-z_])",
            rf"^(?:tax )?(?:{title})(?: vat)?(?=[:# ]+[a-z/_-]*\d|$)",
        )

    own = [*(labels(CREDIT) if credit else ()), *labels(f"{INVOICE}|inv|faktury")]
    loose = [labels("beleg|document")[0], r"^(?:number|nummer|no|nr|编号)(?![a-z])|^#"]
    for label in [*own, *loose]:
        found = [(words, n) for words, texts in _beside(lines, label) for n in _ids(texts)[:1]]
        if found:
            alike = list(dict.fromkeys(n for words, n in found if words == found[0][0]))
            return alike if label in own else alike[:1]
    # The labels of a 发票 and their values may come out apart.
    text = text_of(lines)
    return re.findall(r"(?m)^(\d{20}|\d{8})(?: |$)", text)[:1] if "发票号码" in text else []


def _ids(texts: list[str]) -> list[str]:
    address = re.compile(r"\d+ (?:[^\W\d]+ (?!\d)|[A-ZÀ-Ý][a-zß-ÿ]+$)")
    found = (_ID.match(text) for text in texts if not address.match(text))
    ids = (match[0].rstrip("./-") for match in found if match and not _is_date(match))
    return [each for each in ids if not re.fullmatch(r"\d+\.\d\d", each)]


def _is_date(id: re.Match[str]) -> bool:
    date = FULL_DATE.match(id.string)
    return bool(date and date.end() >= len(id[0].rstrip(".")))


def date_in(lines: Sequence[Line]) -> str | None:
    """The date of issue as it is written."""
    for label in _DATES:
        for _, texts in _beside(lines, label):
            if found := next(filter(None, (FULL_DATE.search(t[:30]) for t in texts)), None):
                return found[0]
    # Or a date with no label at all, as at the head of a letter.
    dated = re.compile(rf"(?:[^\W\d]+, (?:den |le )?)?({FULL_DATE.pattern})", re.IGNORECASE)
    alone = {m[1] for line in lines if len(line) == 1 and (m := dated.fullmatch(line[0].text))}
    text = text_of(lines)
    if not alone and not re.search(r"(?i)\bdue (?:date|by|on)|到期", text):
        alone = set(FULL_DATE.findall(text))
    return alone.pop() if len(alone) == 1 else None


def seller_in(lines: Sequence[Line]) -> tuple[str | None, bool]:
    """The seller, and whether that is only a guess."""
    for _, texts in _beside(lines, _SELLER):
        for text in texts:
            name = re.split(r" (?:纳税人|统一社会|密|Invoice\b)", re.sub("^Name: ?", "", text))[0]
            if (
                re.search(r"[^\W\d]{2}", name)
                and not _NO_NAME.search(name)
                and not _BUYER.match(name)
            ):
                return name[:120].rstrip(" ,"), False
    # On a 发票 the buyer's name comes first, and the seller's second.
    names = re.findall(r"(?<!项目|服务|劳务|货物|商品)名称: *([^\s:]{2,60})(?!\S)", text_of(lines))
    if len(names) == 2:
        return names[1], False
    buyers = set()
    for n, line in enumerate(lines):
        for place, cell in enumerate(line):
            if (label := _BUYER.match(cell.text)) and not re.search(r"\d", cell.text):
                buyers.add(cell)
                if not cell.text[label.end() :].strip(" :"):
                    buyers |= {*in_column(cell, lines[n + 1 : n + 3]), *line[place + 1 :][:1]}
    cells = [cell for line in lines for cell in line if cell not in buyers]
    companies = (found[0] for cell in cells if (found := _COMPANY.match(cell.text)))
    top = (c.text for line in lines[:3] for c in line[:1] if c not in buyers)
    heads = (t for t in top if re.search(r"\w\w", t) and not _NO_NAME.search(t))
    guess = next(companies, None) or next(heads, None)
    return guess and guess[:120], bool(guess)

"""E-invoices: Factur-X, ZUGFeRD and XRechnung (CII), UBL, and China's digital 发票."""

import re
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from kingpost.core.errors import KingpostError
from kingpost.core.jsonish import Json, digest
from kingpost.files import parse_date

MAX_XML = 20_000_000

# Each field's paths, best first, with no namespaces.
_SUMS = "*/*/SpecifiedTradeSettlementHeaderMonetarySummation"
_CII = {
    "number": ["ExchangedDocument/ID"],
    "code": ["ExchangedDocument/TypeCode"],
    "date": ["ExchangedDocument/IssueDateTime/*"],
    "seller": ["*/*/SellerTradeParty/Name"],
    "currency": ["*/*/InvoiceCurrencyCode"],
    "total": [f"{_SUMS}/GrandTotalAmount"],
    "subtotal": [f"{_SUMS}/TaxBasisTotalAmount"],
    "tax": [f"{_SUMS}/TaxTotalAmount"],
}
_ZUGFERD_1 = {
    name: [path.replace("HeaderMon", "Mon").replace("Exchanged", "HeaderExchanged")]
    for name, (path,) in _CII.items()
}
_SUPPLIER = "AccountingSupplierParty/Party"
_UBL = {
    "number": ["ID"],
    "code": ["InvoiceTypeCode", "CreditNoteTypeCode"],
    "date": ["IssueDate"],
    "seller": [f"{_SUPPLIER}/PartyLegalEntity/RegistrationName", f"{_SUPPLIER}/PartyName/Name"],
    "currency": ["DocumentCurrencyCode"],
    "total": ["LegalMonetaryTotal/TaxInclusiveAmount", "LegalMonetaryTotal/PayableAmount"],
    "subtotal": ["LegalMonetaryTotal/TaxExclusiveAmount"],
    "tax": ["TaxTotal/TaxAmount"],
}
_CHINESE = {
    "number": ["*/InvoiceNumber", "*/EIid"],
    "date": ["*/IssueTime", "*/*/RequestTime"],
    "seller": ["*/*/SellerName"],
    "total": ["*/BasicInformation/TotalTax-includedAmount"],
    "subtotal": ["*/BasicInformation/TotalAmWithoutTax"],
    "tax": ["*/BasicInformation/TotalTaxAm"],
}
_FORMATS = {
    "CrossIndustryInvoice": _CII,
    "CrossIndustryDocument": _ZUGFERD_1,
    "Invoice": _UBL,
    "CreditNote": _UBL,
    "EInvoice": _CHINESE,
}
# UNTDID 1001, the list of document types that CII and UBL share.
_CREDITS = {81, 83, 261, 262, 296, 308, 381, 396, 420, 458, 502, 503, 532}
_INVOICES = {71, 80, 82, 84, 102, 218, 219, 326, 331, 380, 382, 383, 384, 385, 386, 387, 388, 389}
_INVOICES |= {393, 394, 395, 553, 575, 623, 780, 817, 870, 875, 876, 877}
_PRO_FORMA, _SELF_BILLED = 325, 389


class NotAnEInvoice(KingpostError):
    """The XML is damaged, or is in no format that is known."""


def read_xml(xml: str | bytes) -> Json:
    """An e-invoice as a row."""
    root = _invoice_in(xml)
    paths = _FORMATS[root.tag]

    def text(name: str, currency: str = "") -> str:
        found = (each for path in paths.get(name, ()) for each in root.iterfind(path))
        # Tax may be given a second time, in the currency of the seller's books.
        texts = (e.text for e in found if not currency or e.get("currencyID", currency) == currency)
        return next((" ".join(t.split())[:120] for t in texts if t and t.strip()), "")

    def amount(name: str) -> Decimal | None:
        written = text(name, currency)
        if written and not re.fullmatch(r"[-+]?(?=\.?\d)\d{0,15}(\.\d*)?", written):
            raise NotAnEInvoice(f'Its XML has "{written}" as the {name}, which is no amount.')
        return Decimal(written) if written else None

    currency = "CNY" if paths is _CHINESE else text("currency")
    if not currency and (stated := root.find(paths["total"][-1])) is not None:
        currency = stated.get("currencyID", "")
    total, net, tax = amount("total"), amount("subtotal"), amount("tax")
    if total is None:
        raise NotAnEInvoice("Its XML gives no total.")
    code, notes = int(text("code")) if text("code").isdecimal() else None, []
    if code == _PRO_FORMA:
        raise KingpostError("It is a pro forma, so it is not counted as an invoice.")
    credit = root.tag == "CreditNote" or code in _CREDITS
    if not credit and text("code") and code not in _INVOICES:
        notes.append(f"Its XML has the type {text('code')}, which may not be an invoice.")
    if credit and total < 0:
        notes.append("It is a credit note with a negative total. Check its sign.")
    if net is not None and abs(net + (tax or 0) - total) > Decimal("0.05"):
        notes.append(f"Subtotal {net} and tax {tax or 0} do not make the total {total}.")
    try:
        day = parse_date(text("date")[:10]).isoformat()
    except KingpostError:
        day = None
    sign, sums = -1 if credit and total > 0 else 1, {"total": total, "subtotal": net, "tax": tax}
    return {
        "number": text("number") or None,
        "date": day,
        "seller": text("seller") or None,
        "currency": currency,
        **{name: None if value is None else float(value * sign) for name, value in sums.items()},
        "note": " ".join(notes if currency else [*notes, "Its currency is unclear."]),
        "seller_guessed": False,
        "confirmed_by": "xml",
        "read_from": "xml",
        "self_billed": code == _SELF_BILLED,
        "content": digest(["".join(root.itertext()).split(), root.tag]),
    }


def _invoice_in(xml: str | bytes) -> Element:
    """The document's own element, which may be inside an envelope."""
    if len(xml) > MAX_XML:
        raise NotAnEInvoice(f"Its XML is over {MAX_XML // 10**6} MB, too large for an invoice.")
    try:
        root: Element = fromstring(xml.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise NotAnEInvoice(
            "Its XML has a DTD, which no e-invoice has, so it is not read."
        ) from None
    except (ParseError, ValueError, LookupError) as error:
        raise NotAnEInvoice(f"Its XML is damaged ({error}). Ask for it again.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    found = [root] if root.tag in _FORMATS else [each for each in root if each.tag in _FORMATS]
    if len(found) != 1:
        raise NotAnEInvoice(
            f"Its XML, <{root.tag[:40]}>, is not one CII, UBL or Chinese e-invoice."
        )
    return found[0]

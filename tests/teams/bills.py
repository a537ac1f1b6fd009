"""Invented invoices. A tab parts a line's cells, and on a page the later cells align right."""

# ruff: noqa: E501

# The number, date, seller, currency and total that each gives, with no note.
CONFIRMED = {
    """Brasserie du Quai SARL\tFACTURE
3 rue du Port, 44000 Nantes\tN° de facture : F-0912
Facturé à :\tDate : 1er mars 2025
Atelier Morel SAS\tÉchéance : 31/03/2025
Désignation\tQté\tPU HT\tTotal HT
Plateaux repas\t40\t28,50\t1 140,00
Vin\t6\t15,00\t90,00
Total HT\t1 230,00 €
TVA 10 %\t114,00 €
TVA 20 %\t18,00 €
Total TTC\t1 362,00 €
Acompte versé\t400,00 €
Net à payer\t962,00 €
SARL au capital de 10 000,00 €""": ("F-0912", "2025-03-01", "Brasserie du Quai SARL", "EUR", 1362),
    """Holzwerk Brandt GmbH · Am Wehr 2 · 37073 Göttingen
Laden Süd KG
Rechnung
Kundennummer\tRechnungsnummer\tLieferdatum\tRechnungsdatum
10442\t2025-118\t02.04.2025\t07.04.2025
Regal\t3\t400,00\t1.200,00
Zwischensumme\t1.200,00
abzgl. 5 % Rabatt\t60,00
Nettobetrag\t1.140,00
Umsatzsteuer 19 %\t216,60
Gesamtbetrag EUR\t1.356,60
Zahlbetrag mit 2 % Skonto\t1.329,47""": (
        "2025-118",
        "2025-04-07",
        "Holzwerk Brandt GmbH",
        "EUR",
        1356.6,
    ),
    """Fietsenhuis De Waard B.V.
Factuur
Factuurnummer: 774120\tFactuurdatum: 9 mei 2025
Stadsfiets\t1\t€ 549,00
Slot\t1\t€ 56,00
Totaal\t€ 605,00
Waarvan btw 21%\t€ 105,00""": ("774120", "2025-05-09", "Fietsenhuis De Waard B.V.", "EUR", 605),
    """Cliente: Bar Central S.L.
Aceites Lozano S.A.
Factura nº A/331
Fecha: 04/06/2025
Base imponible\t% IVA\tCuota IVA\tTotal factura
820,00\t10%\t82,00\t902,00 €""": ("A/331", "2025-06-04", "Aceites Lozano S.A.", "EUR", 902),
    """Studio Ferri S.r.l.
Fattura n. 58/B del 12 luglio 2025
Consulenza\t1.000,00 €
Imponibile\t1.000,00 €
IVA 22%\t220,00 €
Bollo\t2,00 €
Totale documento\t1.222,00 €""": ("58/B", "2025-07-12", "Studio Ferri S.r.l.", "EUR", 1222),
    """Faktura VAT nr 14/08/2025/K
Data wystawienia: 14 sierpnia 2025
Nabywca:\tSprzedawca:
Kawiarnia Miła Sp. z o.o.\tMłyn Polny Sp. z o.o.
Stawka\tNetto\tVAT\tBrutto
23%\t100,00\t23,00\t123,00
5%\t2 000,00\t100,00\t2 100,00
Razem\t2 100,00\t123,00\t2 223,00
Do zapłaty: 2 223,00 zł""": ("14/08/2025/K", "2025-08-14", "Młyn Polny Sp. z o.o.", "PLN", 2223),
    """Rowan Telecom Ltd
INVOICE
Invoice number\t90031
Invoice date\t18 Sep 2025
Purchase order\tPO-4
Previous balance\t£80.00
Line rental\t£30.00
Calls\t£20.00
Total before VAT\t£50.00
VAT at 20%\t£10.00
Total this bill\t£60.00
Amount due\t£140.00
Reminder: payment is due in 14 days.""": ("90031", "2025-09-18", "Rowan Telecom Ltd", "GBP", 60),
    """Cedar Lodge Inc.\tInvoice
Folio\t# 5521
Date: October 2, 2025
Room, 1 October\t$120.00
Room, 2 October\t$120.00
Total rooms\t$240.00
Breakfast\t$18.00
Laundry\t$12.00
Total extras\t$30.00
Total\t$270.00
Visa payment\t-$270.00
Balance due\t$0.00""": ("5521", "2025-10-02", "Cedar Lodge Inc.", "USD", 270),
    """Tax Invoice
Sold by: Kaveri Traders Pvt Ltd
Invoice No: KT/25/881\tInvoice Date: 21-11-2025
Taxable value\tRs. 1,00,000.00
CGST 9%\tRs. 9,000.00
SGST 9%\tRs. 9,000.00
Grand Total\tRs. 1,18,000.00""": (
        "KT/25/881",
        "2025-11-21",
        "Kaveri Traders Pvt Ltd",
        "INR",
        118000,
    ),
    """Papeterie Vidal SA
8 avenue Foch
75016 Paris
Client 2231
Sur facture n° 7001
Avoir n° AV-12 du 03/02/2025
Total HT\t50,00 €
TVA 20 %\t10,00 €
Total TTC\t60,00 €""": ("AV-12", "2025-02-03", "Papeterie Vidal SA", "EUR", -60),
    """Kranz Bau AG
Stornorechnung Nr. 88 vom 5. März 2025
zu Rechnung Nr. 71
Netto\t200,00-
MwSt. 8,1 %\t16,20-
Total CHF\t216,20-""": ("88", "2025-03-05", "Kranz Bau AG", "CHF", -216.2),
    """电子发票（普通发票）\t发票号码：25440000000000000123
开票日期：2025年12月01日
名称：南山示例餐饮有限公司\t名称：白鹭示例食品有限公司
项目名称\t金额\t税率\t税额
大米\t2000.00\t9%\t180.00
合  计\t¥2000.00\t¥180.00
价税合计（大写）\t贰仟壹佰捌拾圆整\t（小写）¥2180.00""": (
        "25440000000000000123",
        "2025-12-01",
        "白鹭示例食品有限公司",
        "CNY",
        2180,
    ),
}

# Each is counted with this total, and with a note that has these words.
NOTED = {
    "Invoice no. 1\nTotal $45.00": (45, "Nothing confirms"),
    "Invoice no. 1\nPens\t$10.00\nInk\t$45.00\nTotal\t$45.00": (45, "Nothing confirms"),
    "Invoice no. 1\nSubtotal\t$100.00\nTax\t$8.00\nTotal\t$180.00": (180, "do not make"),
    "Invoice no. 1\nPens\t$100.00\nTotal\t$100.00\nTax 8%\t$8.00": (100, "tax"),
    "Invoice no. 1\nPens\t€100.00\nTotal\t€100.00\nALV 24%\t€24.00\nMaksettava\t€124.00": (
        124,
        "label",
    ),
    "Invoice no. 1\nPens\t$100.00\nTotal\t$100.00\nGoodwill\t$9.00\nGrand total\t$91.00": (
        91,
        "Nothing confirms",
    ),
    "Invoice no. 1\nPens\t$90.00\nTotal\t$90.00\nCheque 7\t-$50.00\nAmount due\t$40.00": (90, "40"),
    "Invoice no. 1\nWork\t£20.00\nWork total\t£20.00\nBolts\t£30.00": (20, "also shows 30"),
    "Invoice no. 1\nNet\t$9.00\nTax\t$1.00\nTotal\t$10.00\nFrom May\t$5.00\nTo pay\t$15.00": (
        10,
        "also shows 15",
    ),
    "Invoice no. 1\nTotal $5.00\nTotal $7.00": (7, "several totals"),
}

NOT_COUNTED = {
    "Oak Ltd\n1 High St\nYork\nYO1 7HH\nINVOICE\nPro-forma\nTotal £5.00": "pro forma",
    "Oak Ltd\nInvoice no. 4\nTotal £5.00\nThis is a pro forma invoice.": "pro forma",
    "Eiche GmbH\nWeg 1\nUlm\nRechnung Nr. 4\n2. Mahnung\nGesamtbetrag 5,00 €": "reminder",
    "Oak Ltd\nInvoice no. 4\nIt is unpaid. This is a reminder.\nTotal £5.00": "reminder",
    "Oak Ltd\nStatement for May\nDay\tInvoice\tAmount\nTotal £5.00": "statement",
    "Chêne SA\nParis\nObjet : Relance facture n° 4\nTotal TTC 5,00 €": "reminder",
    "Oak Ltd\n1 High St\nYork\nStatement of account\nInvoice\t4\t£9.00\nCredit note\t5\t£4.00\nTotal\t£5.00": "statement",
    "示例公司\n上海\n电话 123\n客户对账单\n发票号码：4\n合计 5.00元": "statement",
    "Oak Ltd\n1 High St\nYork\nQuotation no. 7\nWe invoice on delivery.\nTotal £5.00": "quotation",
}

CII = """<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
 xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100">
<r:ExchangedDocument><ID>X-1</ID><TypeCode>{code}</TypeCode>
<IssueDateTime><DateTimeString format="102">20250304</DateTimeString></IssueDateTime>
</r:ExchangedDocument><r:SupplyChainTradeTransaction>
<ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Föhr GmbH</Name></SellerTradeParty>
</ApplicableHeaderTradeAgreement><ApplicableHeaderTradeSettlement>
<InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><SpecifiedTradeSettlementHeaderMonetarySummation>
<TaxBasisTotalAmount>100.00</TaxBasisTotalAmount>
<TaxTotalAmount currencyID="PLN">81.70</TaxTotalAmount>
<TaxTotalAmount currencyID="EUR">19.00</TaxTotalAmount><GrandTotalAmount>119.000</GrandTotalAmount>
<DuePayableAmount>19.00</DuePayableAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
</ApplicableHeaderTradeSettlement></r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""

ZUGFERD_1 = (
    CII.replace("r:CrossIndustryInvoice", "r:CrossIndustryDocument")
    .replace("ExchangedDocument", "HeaderExchangedDocument")
    .replace("r:SupplyChain", "r:SpecifiedSupplyChain")
    .replace("ApplicableHeader", "ApplicableSupplyChain")
    .replace("HeaderMonetary", "Monetary")
)

UBL = """<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2">
<ID>X-1</ID><IssueDate>2025-03-04</IssueDate><DocumentCurrencyCode>EUR</DocumentCurrencyCode>
<AccountingSupplierParty><Party><PartyLegalEntity><RegistrationName>Föhr GmbH</RegistrationName>
</PartyLegalEntity></Party></AccountingSupplierParty>
<TaxTotal><TaxAmount currencyID="EUR">19</TaxAmount></TaxTotal><LegalMonetaryTotal>
<TaxExclusiveAmount>100</TaxExclusiveAmount><TaxInclusiveAmount>119</TaxInclusiveAmount>
<PayableAmount>0</PayableAmount></LegalMonetaryTotal></{root}>"""

CHINESE = """<?xml version="1.0" encoding="GBK"?><EInvoice><EInvoiceData>
<SellerInformation><SellerName>白鹭示例食品有限公司</SellerName></SellerInformation>
<BasicInformation><TotalAmWithoutTax>100</TotalAmWithoutTax><TotalTaxAm>19</TotalTaxAm>
<TotalTax-includedAmount>119</TotalTax-includedAmount></BasicInformation></EInvoiceData>
<TaxSupervisionInfo><InvoiceNumber>X-1</InvoiceNumber><IssueTime>2025-03-04 10:30:00</IssueTime>
</TaxSupervisionInfo></EInvoice>"""

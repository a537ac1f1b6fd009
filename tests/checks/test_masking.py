import subprocess
import sys

import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from kingpost.checks import mask
from kingpost.checks.masking import masker


@pytest.mark.parametrize(
    ("sentence", "private"),
    [
        ("My number is {}", "4155550133"),
        ("Tel {}", "06 12 34 56 40"),
        ("Ring {}.", "07700900136"),
        ("或者打{}找我", "02162345679"),
        ("It is about my order.\n\nAna Ruiz\n{}", "415 555 0133"),
        ("It is about my order. {}", "4155550133"),
        ("Reach me at {} any time", "4155550133"),
        ("Since 2025-03-04 {} is mine", "4155550133"),
        ("order 1234567890 {}", "(415) 555-0133"),
        ("{} 10:30", "+44 (0)20 7946 0958"),
        ("{}x12", "415.555.0133"),
        ("Tel.{}", "030/901820"),
        ("WA {}", "447911123456"),
        ("是{}", "１３８ １２３４ ５６７８"),
        ('sms(to="{}")', "0033612345640"),
        ("phone={}", "5550133"),
        ("Tel {}", "312345"),
        ("Jón Einarsson\n{}", "6612087"),
        ("Jógvan, {}", "21 40 87"),
        ("It cost 20 EUR {}", "40612087"),
        ("{} $20 is owed", "40612087"),
    ],
)
def test_a_phone_number_is_masked_however_it_is_written(sentence, private):
    assert mask(sentence.format(private)) == sentence.format("[phone]")


@pytest.mark.parametrize("address", ["wang@例子.com", "josé.o'neil@münchen.de", "王芳@例子.中国"])
def test_an_address_in_any_script_is_masked(address):
    assert mask(f"Write to {address}, please.") == "Write to [email], please."


def test_every_countrys_example_is_masked_in_its_international_form():
    for region in phonenumbers.SUPPORTED_REGIONS:
        number = phonenumbers.example_number_for_type(region, PhoneNumberType.FIXED_LINE)
        for form in (PhoneNumberFormat.E164, PhoneNumberFormat.INTERNATIONAL):
            written = phonenumbers.format_number(number, form)
            assert mask(f"I am on {written} now") == "I am on [phone] now"


def test_every_countrys_example_of_seven_digits_or_more_is_masked_in_its_local_form():
    for region in phonenumbers.SUPPORTED_REGIONS:
        for kind in (PhoneNumberType.FIXED_LINE, PhoneNumberType.MOBILE):
            number = phonenumbers.example_number_for_type(region, kind)
            written = (
                phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL) if number else ""
            )
            if len(digits := phonenumbers.normalize_digits_only(written)) >= 7:
                assert mask([f"Ana\n{written}", f"Ana\n{digits}"]) == ["Ana\n[phone]"] * 2, region


@pytest.mark.parametrize(
    "kept",
    [
        "order 4155550133, 订单号13812345678, invoice no. 2024-001234, #4155550133",
        "2025-03-04 10:30:00.123456, 04.03.2025, 20250304, 2024-2025, 1735689600",
        "$25000000, 25,000,000.50, 1 000 000, 3.14159265, 612345.78, +1234567.50",
        "ORD-4155550133 112-3456789-1234567 550e8400-e29b-41d4-a716-446655440000",
        "1250400 VND, IDR 2 350 400, 退款2350400元, price=2350400, over 2500000",
        "It took 1234.567 s, for 100-2000 or 1500 - 3000 rows",
        "Is 10045678 on its way to 200120?",
        "steps 1 2 3 4 5 6 7 8 9",
    ],
)
def test_ids_dates_and_amounts_are_left(kept):
    assert mask(kept) == kept


def test_a_runs_and_a_tickets_own_ids_are_left_and_no_other():
    ticket = {"Ticket ID": "0123-456-789", "text": "0123-456-789 and 4155550133, on 4155550134"}
    shown = masker("4155550133", ticket)(ticket)
    assert shown == {**ticket, "text": "0123-456-789 and 4155550133, on [phone]"}
    assert masker("555", {"id": "0133"})("415 555 0133") == "[phone]"


def test_the_numbering_plans_are_not_loaded_for_text_that_needs_none():
    code = "import sys, kingpost.checks as c; c.mask('A10000000004 at 2025-03-04, order 12345678')"
    subprocess.run(
        [sys.executable, "-c", f"{code}; exit('phonenumbers' in sys.modules)"], check=True
    )

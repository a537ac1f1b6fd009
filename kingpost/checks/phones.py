"""Whether some digits can be a phone number. The numbering plans are loaded at the first need."""

import re

SHORTEST, LONGEST = 6, 15

# Nearly any 7 to 11 digits are a local number somewhere, so it is the exceptions that are listed:
# a counter that began at a power of ten, a Unix time, a round sum, three decimals, and a range.
_NOT_LOCAL = re.compile(
    r"10\d+|1[2-9]\d{8}|[1-9]\d{0,2}(?:(?:[ .]\d{3})*[ .]000|0{5,})"
    r"|[1-9]\d*\.\d{3}|[1-9]\d*0 ?- ?[1-9]\d*00"
)


def is_phone(written: str, digits: str) -> bool:
    """For a number with no label to say what it is. Only its shape can tell."""
    if written.startswith(("+", "(+", "00")):
        from phonenumbers import is_possible_number_string

        return is_possible_number_string(f"+{digits.removeprefix('00')}", "US")
    if len(digits) == SHORTEST:  # in any other form, a postcode or a sum is far likelier
        return bool(re.fullmatch(r"\d\d \d\d \d\d", written))
    if _NOT_LOCAL.fullmatch(written):
        return False
    if len(digits) <= 11:
        return True
    if digits[0] == "0" or "(" in written or len(re.findall(r"\d+", written)) > 2:
        return len(digits) <= 13
    return _lacks_only_its_plus(digits)


def _lacks_only_its_plus(digits: str) -> bool:
    """As messaging apps and spreadsheets give it."""
    from phonenumbers import NumberParseException, is_valid_number, parse

    try:
        return is_valid_number(parse(f"+{digits}"))
    except NumberParseException:
        return False

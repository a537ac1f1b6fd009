"""Whether some digits can be a phone number. The numbering plans are loaded at the first need."""

import re
from functools import cache

SHORTEST, LONGEST = 7, 15

# Most countries write their numbers with a leading zero. These are the larger ones that do not,
# since nearly any digits are a number somewhere.
_REGIONS = ("US", "CA", "CN", "HK", "SG", "IN", "ES", "PT", "IT", "PL", "RU", "MX", "BR", "CO")
_THOUSANDS = re.compile(r"\d{1,3}(?:[ .]\d{3})+")


@cache
def _national() -> re.Pattern[str]:
    """One pattern for those regions, since parsing a number for each takes a millisecond."""
    from phonenumbers import PhoneMetadata

    plans = filter(None, map(PhoneMetadata.metadata_for_region, _REGIONS))
    return re.compile(
        "|".join(
            f"(?:{plan.country_code}|{plan.national_prefix or ''})?"
            f"(?:{kind.national_number_pattern})"
            for plan in plans
            # Landlines of other plans would take in every Unix time.
            for kind in (plan.mobile, *[plan.fixed_line] * (plan.id in ("HK", "SG", "ES", "PT")))
            if kind
        )
    )


def is_phone(written: str, digits: str) -> bool:
    """For a number with no label to say what it is. Only its shape can tell."""
    if written.startswith(("+", "(+", "00")):
        from phonenumbers import is_possible_number_string

        return is_possible_number_string(f"+{digits.removeprefix('00')}", "US")
    if len(digits) <= SHORTEST:
        return bool(re.fullmatch(r"[2-9]\d\d-\d\d(?!00)\d\d", written))
    if digits[0] == "0" or "(" in written:
        return len(digits) <= 13
    if len(re.findall(r"\d+", written)) > 2 and not _THOUSANDS.fullmatch(written):
        return len(digits) <= 13
    return bool(_national().fullmatch(digits)) or _lacks_only_its_plus(digits)


def _lacks_only_its_plus(digits: str) -> bool:
    """As messaging apps and spreadsheets give it."""
    from phonenumbers import NumberParseException, is_valid_number, parse

    try:
        return len(digits) > 10 and is_valid_number(parse(f"+{digits}"))
    except NumberParseException:
        return False

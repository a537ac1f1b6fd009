"""Which language a request is answered in."""

from babel import negotiate_locale
from starlette.requests import Request
from starlette.responses import Response

from kingpost.reports.translation import LANGUAGES

_COOKIE = "kingpost_language"
_YEAR = 365 * 86400


def language_of(request: Request) -> str:
    """The one that the reader has switched to, or else the browser's first that there is."""
    chosen = [request.query_params.get("lang", ""), request.cookies.get(_COOKIE, "")]
    accepted = request.headers.get("Accept-Language", "").lower().split(",")
    wanted = [*chosen, *(each.partition(";")[0].strip() for each in accepted)]
    return negotiate_locale(wanted, LANGUAGES, sep="-", aliases={}) or "en"


def remember_switch(request: Request, response: Response) -> None:
    if (code := request.query_params.get("lang")) in LANGUAGES:
        response.set_cookie(_COOKIE, str(code), max_age=_YEAR, httponly=True, samesite="lax")

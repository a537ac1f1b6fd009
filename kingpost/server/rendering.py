"""Making responses: JSON, pages, and addresses that hold under any prefix."""

import hmac
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from kingpost.core.board import FAILED
from kingpost.core.jsonish import digest, dumps
from kingpost.core.plan import FUNCTION
from kingpost.reports.rendering import environment
from kingpost.reports.translation import LANGUAGES, language
from kingpost.server import wording
from kingpost.server.language import remember_switch
from kingpost.server.service import CALLER, COOKIE

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
"""The types of file that a browser may show. Another could run a script, so it is only saved."""


@cache
def templates() -> Environment:
    """Every value is escaped, unless it is a chart that was itself rendered so."""
    found = environment("kingpost.server")
    found.filters.update(wording.FILTERS)
    found.globals.update(PICTURES=PICTURES, FAILED=FAILED, FUNCTION=FUNCTION)
    return found


def root(request: Request) -> str:
    """The prefix under which the app is mounted."""
    return quote(request.scope.get("root_path", "").rstrip("/"))


def own_path(request: Request) -> str:
    """The path below that prefix, as the routes see it."""
    path, prefix = request.scope["path"], request.scope.get("root_path", "")
    return str(path[len(prefix) :] if f"{path}/".startswith(f"{prefix}/") else path)


def address(*parts: str, **query: Any) -> str:
    """A path below the prefix. Empty values are left out of its query."""
    path = "/" + "/".join(quote(part, safe="") for part in parts)
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def is_api(request: Request) -> bool:
    path = own_path(request)
    return path.startswith("/api/") or path in ("/health", "/metrics", "/openapi.json")


def wants_json(request: Request) -> bool:
    return request.headers.get("Accept") == "application/json"


def cookie_name(request: Request) -> str:
    """Ports share their cookies, so each database has a name of its own."""
    return f"kingpost_{digest(request.app.state.service.team.store.database.backend.name)[:8]}"


def form_key(request: Request) -> str:
    """What a form must send back. Another site can neither read it nor work it out."""
    return hmac.new(request.scope.get(COOKIE, "").encode(), b"form", "sha256").hexdigest()


def as_json(value: Any, status: int = 200) -> Response:
    return Response(dumps(value), status, media_type="application/json")


def onward(request: Request, path: str) -> Response:
    """Where a form leads. The console's script asks for JSON, to keep the form if it is refused."""
    target = root(request) + path
    return as_json({"next": target}) if wants_json(request) else RedirectResponse(target, 303)


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    prefix = root(request)
    shared = {
        "url": lambda *parts, **query: prefix + address(*parts, **query),
        "who": request.scope.get(CALLER),
        "csrf": form_key(request),
        "team": request.app.state.service.team,
        "backlog": 0,
        "notice": None,
        "tapped": "tapped" in request.query_params,
        "language": language.get(),
        "switches": _switches(request),
    }
    response = HTMLResponse(templates().get_template(template).render(shared | values), status)
    remember_switch(request, response)
    return response


def _switches(request: Request) -> list[tuple[str, str, str]]:
    """For each other language: its code, its name, and this page's address in it."""
    path = quote(own_path(request).lstrip("/"), safe="/%") if request.method == "GET" else ""
    page = f"{root(request)}/{path}"
    kept = {name: value for name, value in request.query_params.items() if name != "token"}
    return [
        (code, name, f"{page}?{urlencode({**kept, 'lang': code})}")
        for code, name in LANGUAGES.items()
        if code != language.get()
    ]

"""Signing a browser in with a token, and out again."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from kingpost.reports.translation import _
from kingpost.server.parsing import read_form
from kingpost.server.rendering import cookie_name, onward, own_path, render, root, templates
from kingpost.server.service import COOKIE, Service, Serving
from kingpost.store.tokens import SIGN_IN_SECONDS

router = APIRouter(include_in_schema=False)

_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


@cache
def _style() -> tuple[Markup, str]:
    """Static files need a token, so this page carries its style, and its policy names its hash."""
    style = templates().get_template("signin.css").render()
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; form-action 'self'; frame-ancestors 'none'"
    return Markup(style), f"{policy}; base-uri 'none'; style-src 'sha256-{digest}'"


def page(request: Request, status: int, next: str, problem: str = "") -> Response:
    style, policy = _style()
    response = render(request, "signin.html", status, style=style, next=next, problem=problem)
    response.headers["Content-Security-Policy"] = policy
    return response


def here(request: Request) -> str:
    """The page to come back to after signing in."""
    path, query = quote(own_path(request), safe="/%"), request.scope["query_string"]
    return f"{path}?{quote(query, safe='%&=+')}".rstrip("?") if request.method == "GET" else "/"


@router.get("/signin")
async def by_link(request: Request, service: Serving, token: str = "") -> Response:
    return await _enter(request, service, token, "/") if token else page(request, 200, "/")


@router.post("/signin")
async def by_form(request: Request, service: Serving) -> Response:
    form = read_form(await request.body())
    return await _enter(request, service, form.get("token", "").strip(), form.get("next", "/"))


@router.post("/signout")
async def sign_out(request: Request, service: Serving) -> Response:
    await service.tokens.sign_out(request.scope.get(COOKIE, ""))
    response = onward(request, "/signin")
    response.delete_cookie(cookie_name(request), path=root(request) or "/")
    return response


async def _enter(request: Request, service: Service, secret: str, next: str) -> Response:
    next = next if _OWN_PAGE.fullmatch(next) else "/"
    who = await service.tokens.find(secret)
    if who is None:
        return page(request, 401, next, _("That token is not known. It may have been revoked."))
    if not who.may("view"):
        return page(
            request, 403, next, _("The console needs a token with the role view or approve.")
        )
    response = RedirectResponse(root(request) + next, 303)
    response.set_cookie(
        cookie_name(request),
        await service.tokens.sign_in(secret),
        max_age=SIGN_IN_SECONDS,
        path=root(request) or "/",
        secure=request.scope["scheme"] == "https",
        httponly=True,
        samesite="lax",  # so that a link to a run, sent in a chat, opens signed in
    )
    return response

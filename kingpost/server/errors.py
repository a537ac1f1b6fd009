"""How a refusal is answered: `{"detail": "..."}` for a program, and a page for a person."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from kingpost.core.errors import Conflict, Halted, KingpostError, NotAllowed, NotFound, QueueFull
from kingpost.server import signin
from kingpost.server.editing import FieldError
from kingpost.server.rendering import as_json, is_api, render, wants_json

_STATUSES = ((NotAllowed, 403), (NotFound, 404), (Conflict, 409), (QueueFull, 429), (Halted, 503))


def install(app: FastAPI) -> None:
    for kind in (HTTPException, KingpostError, RequestValidationError):
        app.add_exception_handler(kind, refusal)


async def refusal(request: Request, error: Exception) -> Response:
    status = next((code for kind, code in _STATUSES if isinstance(error, kind)), 422)
    headers = {"Retry-After": "5"} if status in (429, 503) else {}
    detail = request.app.state.service.told(error)
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, RequestValidationError):
        found = [(".".join(map(str, e["loc"]))[:100], e["msg"]) for e in error.errors()[:5]]
        detail = " ".join(f"{where}: {problem}." for where, problem in found)
    if is_api(request) or wants_json(request):
        beside = {"field": error.name} if isinstance(error, FieldError) else {}
        response = as_json({"detail": detail, **beside}, status)
    elif status == 401:
        response = signin.page(request, status, signin.here(request))
    else:
        response = render(request, "problem.html", status, detail=detail, code=status)
    response.headers.update(headers)
    return response

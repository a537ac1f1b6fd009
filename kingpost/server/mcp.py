"""A team, or its tools, for an MCP client. The client is a model, so it decides nothing."""

from dataclasses import fields, replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, Literal

from fastapi import APIRouter, Response
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from starlette.types import Receive, Scope, Send

from kingpost.core.arguments import explain
from kingpost.core.errors import KingpostError, NotFound, did_you_mean
from kingpost.core.jsonish import Json, as_text, digest, plain
from kingpost.core.run import OPEN, Run
from kingpost.core.task import Task, tenant_of
from kingpost.runtime.direct_call import call_task
from kingpost.runtime.spec import ONLY_STEP
from kingpost.server.service import Service, Submitter
from kingpost.store import tenants

WAIT_SECONDS = 25.0
"""Less than the half minute after which some clients give up on a call."""

Serves = Literal["team", "tools"]
_CLOSED = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
_NOT_YET = {
    "running": "is still under way",
    "waiting": "waits for a person, and you cannot decide for them",
    "sleeping": "waits for a time or an event",
}


class _FollowUp(BaseModel):
    """Find out what has become of a call that was still under way, or waited for a person."""

    model_config = _CLOSED
    run_id: str


class Offer:
    """What clients are offered. Each call is a run of the team, with the `user` and `context`
    that the operator gave."""

    def __init__(self, service: Service, serves: Serves, **options: Any) -> None:
        self._service, self._serves, self._options = service, serves, options
        team = service.team
        (given := Task("", **options)).checked()
        self._for = tenant_of(given.checked_context()), given.user
        self._tools = self._of_workers() if serves == "tools" else {"run": self._of_team()}
        if "follow_up" in self._tools:
            raise KingpostError(
                f'Rename the tool "follow_up" of "{team.name}": MCP needs the name.'
            )
        self._tools["follow_up"] = _described("follow_up", _FollowUp, read_only=True)

    def _of_workers(self) -> dict[str, types.Tool]:
        """A run stores its input, so a tool that takes a secret is left out."""
        workers = sorted(self._service.team.spec.workers, key=lambda worker: worker.cost)
        found = dict[str, Any]()
        for tool in (tool for worker in workers for tool in worker.tools):
            if not (tool.local or tool.parameters.codec.takes_secrets):
                first = found.setdefault(tool.name, tool)
                if first is not tool:
                    raise KingpostError(f'Two tools are called "{tool.name}". Rename one for MCP.')
        return {
            name: types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.parameters.schema,
                annotations=types.ToolAnnotations(read_only_hint=not tool.writes),
            )
            for name, tool in found.items()
        }

    def _of_team(self) -> types.Tool:
        team = self._service.team
        task: Any = str
        if team.required:
            columns: Json = dict.fromkeys(team.columns, (str, "")) | dict.fromkeys(
                team.required, str
            )
            task = create_model("Task", __config__=_CLOSED, **columns)
        self._request = create_model(
            "Request",
            __config__=_CLOSED,
            __doc__=f"Give a task to the team {team.name}: {', '.join(team.spec.by_name)}.",
            task=(task, Field(description="What is asked, in the user's own words.")),
            id=(str, Field("", description="Any name for it. The same again starts nothing new.")),
        )
        return _described("run", self._request, read_only=False)

    def server(self, client: str) -> Server[Any]:
        """The server for a client, whose runs are recorded as submitted by this name."""

        async def list_tools(ctx: Any, params: Any) -> types.ListToolsResult:
            return types.ListToolsResult(tools=list(self._tools.values()))

        async def call_tool(ctx: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
            try:
                run = await self._call(client, params.name, params.arguments or {})
                record = await self._service.record(run.id)
                run = await self._service.rested(run, WAIT_SECONDS)
                return _result(run, record.options.get("proposed") == "call")
            except ValidationError as error:
                return _said(explain(error, []), failed=True)
            except KingpostError as error:
                return _said(self._service.told(error), failed=True)

        name = self._service.team.name
        return Server(
            name, version=version("kingpost"), on_list_tools=list_tools, on_call_tool=call_tool
        )

    async def _call(self, client: str, name: str, args: Json) -> Run:
        service, team = self._service, self._service.team
        if name not in self._tools:
            raise NotFound(f'There is no tool "{name[:100]}".{did_you_mean(name, self._tools)}')
        if name == "follow_up":
            record = await service.record(id := _FollowUp.model_validate(args).run_id)
            if (record.proposer, record.tenant, record.as_given("user")) != (client, *self._for):
                raise NotFound(f'There is no run "{id}".')
            if record.status in OPEN and id not in team.driver.engine.in_background:
                team.driver.in_background(id)  # its process may have died, or its deadline passed
            return await team.store.runs.get(id)
        if self._serves == "tools":
            task = call_task(name, args, session=f"mcp:{client}")
        else:
            given = self._request.model_validate(args).model_dump(exclude_unset=True)
            own = (
                given.get("id") and f"mcp-{digest(team.name, client, self._for, given['id'])[:20]}"
            )
            task = Task(given["task"], id=own or None, proposed="input")
        task = replace(task, by=client, **self._options)
        if self._for[0] is None:
            await tenants.reserve(team.store.database, task.user, task.session)
        return await service.submit(**{f.name: getattr(task, f.name) for f in fields(task)})

    def router(self) -> APIRouter:
        """Streamable HTTP at /api/mcp. It keeps no session, so any server can take any request."""
        router = APIRouter(include_in_schema=False)

        @router.post("/api/mcp")
        async def mcp(who: Submitter) -> Response:
            return _Exchange(self.server(who.name))

        return router


class _Exchange(Response):
    """Leaves the request to the SDK. A mounted app has no lifespan in which to run one manager."""

    def __init__(self, server: Server[Any]) -> None:
        super().__init__()
        self._manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._manager.run():
            await self._manager.handle_request(scope, receive, send)


def _result(run: Run, is_call: bool) -> types.CallToolResult:
    about: Json = {"run_id": run.id, "status": run.status}
    if run.status in OPEN:
        # A draft under review has not been let out, so only the reasons are given.
        about["waits_for"] = [
            {"kind": ask.kind, "reason": ask.reason, "until": ask.deadline and _time(ask.deadline)}
            for ask in run.approvals
        ]
        why = "".join(f" {ask.reason}" for ask in run.approvals[:5])
        later = f'Do not send it again. Call follow_up(run_id="{run.id}") later.'
        return _said(f"Not done yet: it {_NOT_YET[run.status]}.{why} {later}", about)
    if is_call and (call := run.results.get(ONLY_STEP)):
        return _said(call["reply"], about | {"output": call["reply"]}, not call["ok"])
    about |= {"output": plain(run.output), "reason": run.reason}
    if run.status == "done":
        return _said(as_text(run.output), about)
    output = "" if run.output is None else f"\n{as_text(run.output)}"
    return _said(f"The run ended {run.status}. {run.reason}{output}", about, failed=True)


def _described(name: str, arguments: type[BaseModel], read_only: bool) -> types.Tool:
    schema, hints = arguments.model_json_schema(), types.ToolAnnotations(read_only_hint=read_only)
    about = schema.pop("description")
    return types.Tool(name=name, description=about, input_schema=schema, annotations=hints)


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _said(text: str, about: Json | None = None, failed: bool = False) -> types.CallToolResult:
    content: list[Any] = [types.TextContent(text=text)]
    return types.CallToolResult(content=content, structured_content=about, is_error=failed)

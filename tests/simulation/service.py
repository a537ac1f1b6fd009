"""The service that generated tools call, with the ways in which it fails."""

import asyncio
import os
import threading

import httpx

from kingpost import ToolError
from tests.simulation.ledger import order_number

_REQUEST = httpx.Request("POST", "http://bank.invalid/")


class VendorError(Exception):
    """An error of a client library that Kingpost has never heard of."""


def _status(code):
    return httpx.HTTPStatusError(str(code), request=_REQUEST, response=httpx.Response(code))


def _behind(cause):
    error = ToolError("The bank is unavailable.")
    error.__cause__ = cause
    return error


REFUSALS = {
    "tool error": lambda: ToolError("The account is closed."),
    "4xx": lambda: _status(422),
    "refused": ConnectionRefusedError,
}
"""Failures which prove that nothing happened."""
UNCLEAR = {
    "timeout": TimeoutError,
    "5xx": lambda: _status(502),
    "reset": ConnectionResetError,
    "key error": lambda: KeyError("receipt"),
    "vendor error": VendorError,
    "cancelled": asyncio.CancelledError,
    "exit": lambda: SystemExit(2),
    "tool error from 5xx": lambda: _behind(_status(500)),
    "tool error from timeout": lambda: _behind(httpx.ReadTimeout("No answer.")),
    "hang": lambda: Hang(),
    "kill": lambda: os._exit(9),
}
"""Failures that come before the effect or, written as "NAME after", after it."""


class Hang(TimeoutError):
    """The service never answers. An async tool then waits until it is stopped."""


class Service:
    def __init__(self, case, ledger):
        self.ledger, self.lock = ledger, threading.Lock()
        self.faults = case.get("faults", [])

    def write(self, ctx, tool, values, honours_keys):
        who, key = self._who(ctx, tool, values), ctx.idempotency_key
        with self.lock:
            past = self.ledger.read()
            fault, reached = self._fault("call", who, past)
            known = past.effects(key=key) if honours_keys else []
            receipt = known[0]["receipt"] if known else f"receipt-{len(past)}"
            changed = reached and not known
            self.ledger.add(
                "call", **who, key=key, values=values, changed=changed, receipt=receipt, fault=fault
            )
        _fail(fault)
        return {"receipt": receipt}

    def find(self, ctx, tool, values):
        key = ctx.idempotency_key
        self.ledger.add("check", **self._who(ctx, tool, values), key=key, values=values)
        found = self.ledger.read().effects(key=key)
        return {"receipt": found[0]["receipt"]} if found else None

    def undo(self, ctx, tool, values, result):
        who = self._who(ctx, tool, values)
        # A person who settles a doubt with a plain "yes" leaves no receipt.
        known = {"receipt": receipt_in(result)} if receipt_in(result) else {"values": values}
        with self.lock:
            past = self.ledger.read()
            fault, reached = self._fault("undo", who, past)
            made = past.effects(**who, **known)
            receipt = made[-1]["receipt"] if made else None
            changed = reached and bool(past.standing(receipt=receipt))
            self.ledger.add(
                "undo", **who, values=values, changed=changed, receipt=receipt, fault=fault
            )
        _fail(fault)

    def _who(self, ctx, tool, values):
        run = "simulated" if ctx.simulated else ctx.context["run"]
        return {"run": run, "tool": tool, "order": order_number(values["order_id"])}

    def _fault(self, kind, who, past):
        """How this request fails, if it does, and whether it takes effect all the same."""
        due = [f["how"] for f in self.faults if (f["on"], f["order"]) == (kind, who["order"])]
        fault = next(iter(due[len(past.of(kind, order=who["order"])) :]), None)
        return fault, fault in (None, "none") or fault.endswith(" after")


def receipt_in(result):
    return result.get("receipt") if isinstance(result, dict) else None


def _fail(fault):
    if fault not in (None, "none"):
        raise (REFUSALS | UNCLEAR)[fault.removesuffix(" after")]()

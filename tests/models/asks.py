"""Requests that the gateway's tests share."""

from kingpost.core.chat import Request


def spec(name, description, **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


ORDER_ID = {"type": "string", "description": "The order's id, as the customer gave it."}
TOOLS = [
    spec("lookup", "Return an order's status and total.", order_id=ORDER_ID),
    spec("refund", "Return money to the customer.", order_id=ORDER_ID, cents={"type": "integer"}),
]
MESSAGES = [
    {"role": "system", "content": "You are a clerk."},
    {"role": "user", "content": "Refund order A1."},
]
TOTAL = {"type": "object", "properties": {"total": {"type": "integer"}}}
PLAIN = Request(MESSAGES)
WITH_TOOLS = Request(MESSAGES, TOOLS)

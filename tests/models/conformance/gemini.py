"""Gemini's own API."""

from aiohttp import web

from tests.models.conformance.mock import CACHED, PROMPT, WRITTEN, events, halves


def refuse(complaint):
    error = {"code": 400, "status": "INVALID_ARGUMENT", "message": complaint}
    return web.json_response({"error": error}, status=400)


def answer(turn, body, streamed):
    if turn.name:
        parts = [{"functionCall": {"name": turn.name, "args": turn.arguments}}]
    else:
        parts = [{"text": half} for half in (halves(turn.text) if streamed else [turn.text])]
    parts[-1]["thoughtSignature"] = turn.signature
    chunks = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts]
    chunks[-1]["candidates"][0]["finishReason"] = "STOP"
    chunks[-1]["usageMetadata"] = {
        "promptTokenCount": PROMPT,
        "cachedContentTokenCount": CACHED,
        "candidatesTokenCount": WRITTEN - 9,
        "thoughtsTokenCount": 9,
        "totalTokenCount": PROMPT + WRITTEN,
    }
    return events(chunks) if streamed else web.json_response(chunks[0])


def calls_are_signed(body):
    """github.com/anomalyco/opencode/issues/4832"""
    for content in body["contents"]:
        calls = [part for part in content["parts"] if "functionCall" in part]
        if calls and not calls[0].get("thoughtSignature"):
            return "Function call is missing a thought_signature in functionCall parts."


RULES = [calls_are_signed]

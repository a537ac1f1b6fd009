"""The OpenAI client, spared the work that is the same for every request."""

from functools import cached_property

import httpx2
from openai import APIConnectionError, AsyncOpenAI
from openai._models import FinalRequestOptions

_CHAT = FinalRequestOptions.construct(method="post", url="/chat/completions")
_UNNEEDED_HEADERS = (b"x-stainless", b"content-length", b"connection", b"idempotency")


async def post_chat(client: AsyncOpenAI, content: bytes, *, stream: bool) -> httpx2.Response:
    """What `client.post` does, without building its options anew."""
    if isinstance(client, SteadyClient):
        return await client.post_once(content, stream=stream)
    options = _CHAT.model_copy(update={"content": content})
    return await client.request(httpx2.Response, options, stream=stream)


class SteadyClient(AsyncOpenAI):
    """A client with a fixed key and no retries. Working out a request's URL and headers, and
    preparing to retry it, take longer than sending it, so `post_once` does neither."""

    @cached_property
    def _template(self) -> tuple[httpx2.Request, httpx2.Headers]:
        built = self._build_request(_CHAT.model_copy(update={"content": b""}))
        kept = [
            pair for pair in built.headers.raw if not pair[0].lower().startswith(_UNNEEDED_HEADERS)
        ]
        return built, httpx2.Headers(kept)

    async def post_once(self, content: bytes, *, stream: bool) -> httpx2.Response:
        built, headers = self._template
        body = httpx2.ByteStream(content)
        request = httpx2.Request(
            "POST", built.url, headers=headers, stream=body, extensions=built.extensions
        )
        request.read()
        try:
            response = await self._client.send(request, stream=stream)
            if response.is_success:
                return response
            await response.aread()
        except (httpx2.RequestError, OSError) as error:
            raise APIConnectionError(request=request) from error
        raise self._make_status_error_from_response(response)

"""The OpenAI client, spared the work that is the same for every request."""

import httpx2
from openai import AsyncOpenAI
from openai._models import FinalRequestOptions

_CHAT = FinalRequestOptions.construct(method="post", url="/chat/completions")
_UNNEEDED_HEADERS = (b"x-stainless", b"content-length", b"connection")


async def post_chat(client: AsyncOpenAI, content: bytes, *, stream: bool) -> httpx2.Response:
    """What `client.post` does, without building its options anew."""
    options = _CHAT.model_copy(update={"content": content})
    return await client.request(httpx2.Response, options, stream=stream)


class SteadyClient(AsyncOpenAI):
    """A client with a fixed key. It works out the URL and headers of `post_chat` once, since
    doing so takes longer than sending the request."""

    _template: httpx2.Request | None = None
    _template_headers: list[tuple[bytes, bytes]]

    def _build_request(
        self, options: FinalRequestOptions, *, retries_taken: int = 0
    ) -> httpx2.Request:
        if options.url != _CHAT.url or not isinstance(options.content, bytes):
            return super()._build_request(options, retries_taken=retries_taken)
        if self._template is None:
            self._template = super()._build_request(options)
            self._template_headers = [
                (name, value)
                for name, value in self._template.headers.raw
                if not name.lower().startswith(_UNNEEDED_HEADERS)
            ]
        request = httpx2.Request(
            "POST",
            self._template.url,
            headers=self._template_headers,
            stream=httpx2.ByteStream(options.content),
            extensions=self._template.extensions,
        )
        request.read()
        return request

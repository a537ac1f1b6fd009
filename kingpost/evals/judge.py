"""A model that grades an answer by a rubric. Its word is a metric, and decides no case."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from kingpost.checks import mask
from kingpost.core.chat import Request
from kingpost.core.errors import ModelError
from kingpost.core.jsonish import as_text
from kingpost.core.outputs import InvalidOutput, parsed, schema_of
from kingpost.models.gateway import ModelGateway
from kingpost.models.model import ModelLike, as_model
from kingpost.runtime.agent import prompts

Grade = Literal["right", "partly useful", "wrong"]
POINTS: dict[str, float] = {"right": 1.0, "partly useful": 0.5, "wrong": 0.0}

_MOST_CHARACTERS = 20_000
_INSTRUCTIONS = """Grade the answer to the request by this rubric, and by nothing else. Length and \
confidence earn nothing. Give your reason first, in one sentence.

Rubric: """


class Judgement(BaseModel):
    reason: str
    grade: Grade


@dataclass(frozen=True)
class Judge:
    """A model and its rubric. It sees the masked input and output, and no version or score."""

    rubric: str
    model: ModelLike

    async def grade(self, gateway: ModelGateway, input: Any, output: Any) -> Judgement | None:
        """None if the model fails, or gives no grade."""
        schema, shown = schema_of(Judgement), {"Request": input, "Answer": output}
        sections = {k: as_text(mask(v))[:_MOST_CHARACTERS] or "(empty)" for k, v in shown.items()}
        messages = [
            prompts.system(_INSTRUCTIONS + self.rubric, schema),
            prompts.user("Grade this answer.", None, sections),
        ]
        try:
            reply = await gateway.complete(as_model(self.model), Request(messages, output=schema))
            judgement: Judgement = parsed(Judgement, reply.text)
        except (ModelError, InvalidOutput):
            return None
        return judgement

"""Messages in the reader's language. They are written in English, and translated by the gettext
catalogues under `locales/`: a folder for each language, and in it a file for each subject."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}
LOCALES = Path(__file__).parent / "locales"

language: ContextVar[str] = ContextVar("language", default="en")
"""The console sets it for each request. Everywhere else it is English."""


@cache
def catalogue(code: str) -> dict[str, str]:
    """The translations of all the language's files. Chinese has one form for any number."""
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    found = {}
    for path in sorted((LOCALES / code).glob("*.po")):
        with path.open("rb") as file:
            for message in read_po(file, code):
                id, text = message.id, message.string
                if id and text:
                    found[id if isinstance(id, str) else id[0]] = (
                        text if isinstance(text, str) else text[0]
                    )
    return found


def gettext(message: str) -> str:
    return catalogue(language.get()).get(message, message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return catalogue(language.get()).get(singular) or (singular if number == 1 else plural)


def N_(message: str) -> str:
    """Mark a constant for translation. Pass it to `gettext` where it is shown."""
    return message


_ = gettext

import re
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file

import kingpost
from kingpost.reports.translation import LANGUAGES, catalogue
from kingpost.server.rendering import templates

PACKAGE = Path(kingpost.__file__).parent
TEMPLATES = sorted((PACKAGE / "server/templates").glob("*.html"))
# The API's reference is in English, like the OpenAPI document that it shows.
IN_ENGLISH = {"docs.html"}
SPOKEN = {"title", "aria-label", "placeholder", "alt", "data-confirm"}


@cache
def messages():
    sources = [("jinja2.ext:babel_extract", path) for path in PACKAGE.rglob("templates/*")]
    sources += [
        ("python", path)
        for path in PACKAGE.rglob("*.py")
        if "reports.translation" in path.read_text("utf-8")
    ]
    return {
        message if isinstance(message, str) else message[0]
        for method, path in sources
        if path.suffix != ".css"
        for _, message, _, _ in extract_from_file(method, path, options={"silent": "false"})
    }


def slots(text):
    return sorted(re.findall(r"%(?:\(\w+\))?[sd%]|<[^>]+>", text))


@pytest.mark.parametrize("code", LANGUAGES.keys() - {"en"})
def test_every_message_is_translated_and_every_translation_is_used(code):
    translated = catalogue(code)
    assert sorted(messages() - translated.keys()) == [], "These have no translation."
    assert sorted(translated.keys() - messages()) == [], "These are no longer used."
    assert [id for id, text in translated.items() if slots(id) != slots(text)] == []


class Words(HTMLParser):
    """The English in a template that is outside any message."""

    def __init__(self, source):
        super().__init__()
        self.found, self.in_code = [], False
        source = re.sub(
            r"(?s){%-? trans\b.*?endtrans -?%}|{% block live %}.*?endblock %}", "", source
        )
        self.feed("".join(text for _, kind, text in templates().lex(source) if kind == "data"))

    def handle_starttag(self, tag, attrs):
        self.in_code = tag in ("code", "kbd")
        self.found += [text for name, text in attrs if name in SPOKEN and is_english(text)]

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, text):
        self.found += [text.strip()] if is_english(text) and not self.in_code else []


def is_english(text):
    return bool(set(re.findall("[A-Za-z]{2,}", text or "")) - {"Kingpost", "JSON", "API"})


def test_no_template_has_words_that_are_not_marked_for_translation():
    assert Words('<a title="Go {{ x }}">{{ _("On") }} Stop</a>').found == ["Go ", "Stop"]
    found = {path.name: Words(path.read_text("utf-8")).found for path in TEMPLATES}
    assert {name: words for name, words in found.items() if words and name not in IN_ENGLISH} == {}


async def test_the_console_follows_the_browser_until_the_reader_switches(site):
    async def language(path, accepted):
        page = (await site.api.get(path, headers={"Accept-Language": accepted})).text
        assert ("退出" in page) != ("Sign out" in page)
        return re.search('<html lang="(.*)"', page)[1]

    for accepted in ("zh-CN,zh;q=0.9,en;q=0.8", "fr, ZH-Hant-TW;q=0.5"):
        assert await language("/runs", accepted) == "zh"
    for accepted in ("", "en-GB,zh;q=0.5", "fr", "*;;,-"):
        assert await language("/runs?lang=xx", accepted) == "en"
    assert 'href="/runs?q=mug&amp;lang=zh"' in (await site.api.get("/runs?q=mug")).text
    assert await language("/runs?lang=zh", "en") == await language("/", "en") == "zh"
    assert await language("/runs?lang=en", "zh") == await language("/", "zh") == "en"
    async with site.stranger() as stranger:
        assert "登录 Kingpost" in (await stranger.get("/?lang=zh")).text

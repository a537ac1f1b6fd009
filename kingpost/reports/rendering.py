"""The templates. Every value is escaped unless it is itself rendered here."""

from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from kingpost.reports.translation import gettext, ngettext

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    found = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("kingpost.reports")]),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    found.filters["translated"] = gettext
    return found


def render(template: str, **values: Any) -> Markup:
    return Markup(environment("kingpost.reports").get_template(template).render(values))

"""Fill in the sheets, the key and the feedback. Formulas become MathML, so no page needs a network."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from neurolab_ro.utils.errors import InputError

SIGN = re.compile(r"((?:&#x0003D;|&#x00028;|&#x0002C;|[,\[])</m[oi]>)<mo>(?=&#x02212;)")
"""This matches a minus after =, an opening bracket or a comma. A browser would space it as a subtraction."""
FUNCTION_NAME = re.compile(r"<mi>(?=[a-z]{2,}</mi>)")
"""This matches the start of a name such as tanh, which a browser would run into its neighbours."""


def render_page(name: str, **values: Any) -> str:
    """Return the HTML of one of the templates. Text among the values is escaped."""
    return _environment().get_template(f"{name}.html.jinja").render(**values)


@cache
def markdown_to_html(text: str) -> Markup:
    """Return Markdown with formulas between dollar signs as HTML. Any HTML in it stays text."""
    return Markup(_parser().render(text))


@cache
def _environment() -> Environment:
    loader = PackageLoader("neurolab_ro.course.homework")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    environment.filters["markdown"] = markdown_to_html
    return environment


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, renderer=_to_mathml, double_inline=True)


def _to_mathml(formula: str, options: dict[str, Any]) -> str:
    try:
        mathml = convert(formula, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # The converter's errors have no common base.
        raise InputError(f"The formula ${formula}$ is not valid LaTeX ({type(error).__name__}).") from None
    mathml = SIGN.sub(r'\1<mo form="prefix">', mathml)
    return FUNCTION_NAME.sub('<mi class="function">', mathml)

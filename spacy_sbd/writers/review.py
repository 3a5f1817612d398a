"""A page for correcting sentences and speakers. It is one file, and fetches and sends nothing."""

from base64 import b64encode
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..files import json_lines
from ..splitting.result import SplitResult
from .review_data import page_data

# Work is stored in the browser under a digest of these, so that it opens with this talk alone.
_IDENTITY = ("text", "talks", "cuts", "pieces", "doubts")


def write_html(talks: list[SplitResult]) -> str:
    """The page. Its policy lets only its own script and style run, by their digests."""
    loader = PackageLoader(__package__, "review_page")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    jinja.policies["json.dumps_function"] = lambda value, **_: json_lines([value])
    jinja.filters["digest"] = _digest

    def source(*names: str) -> str:
        return "\n".join(loader.get_source(jinja, name)[0] for name in names)

    data: dict[str, Any] = page_data(talks)
    data["key"] = _digest(json_lines(data[name] for name in _IDENTITY))
    return jinja.get_template("page.html").render(
        talks=talks,
        data=data,
        style=source("page.css"),
        script=source("corrections.js", "view.js", "controls.js"),
    )


def _digest(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()

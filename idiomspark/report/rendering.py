"""Fills the report's template. Jinja escapes every value; the script sets only text nodes."""

import base64
import hashlib
import math
from importlib import resources
from typing import Any

from jinja2 import Environment, StrictUndefined

from idiomspark.report.database import Record
from idiomspark.report.terminal import harmless
from idiomspark.storage.decoding import printable

_TOP = 12
_LISTED = (
    *("idiom", "uses", "idiomatic", "literal", "documents", "per_million"),
    *("share", "share_low", "share_high", "dispersion"),
    *("definition", "senses", "paraphrases", "examples"),
)


def render(findings: dict[str, Any], title: str) -> str:
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: harmless(printable(value)) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(number=_number, short=_short, part=_part, axis_top=_axis_top)
    script, idioms = _asset("search.js"), findings["idioms"]
    mixed = sorted((row for row in idioms if _minority(row)), key=_minority, reverse=True)[:_TOP]
    return environment.from_string(_asset("report.html")).render(
        findings,
        title=printable(title),
        top=[row for row in idioms[:_TOP] if row["idiomatic"]] or idioms[:_TOP],
        mixed=sorted(mixed, key=lambda row: -row["idiomatic"] / row["uses"]),
        listed=[{name: _rounded(row[name]) for name in _LISTED} for row in idioms],
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (resources.files("idiomspark.report") / "page" / name).read_text(encoding="utf-8")


def _minority(row: Record) -> int:
    return min(row["idiomatic"], row["literal"])


def _rounded(value: Any) -> Any:
    return float(f"{value:.6g}") if isinstance(value, float) else value


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"


def _short(value: float) -> str:
    for size, unit in ((1e9, "bn"), (1e6, "M")):
        if value >= size:
            return f"{value / size:,.1f}{unit}"
    return _number(value)


def _part(value: float, whole: float) -> str:
    return f"{value / whole if whole else 0:.1%}"


def _axis_top(largest: float) -> float:
    """A round number at or above `largest`, whose half is round too."""
    unit = 10 ** math.floor(math.log10(max(largest, 1)))
    return next(step * unit for step in (2, 3, 4, 5, 6, 8, 10) if step * unit >= largest)

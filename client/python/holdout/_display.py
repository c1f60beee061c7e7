"""Figures and tables for people. Everything that goes into HTML is escaped here."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def figure(value: float, scale: float) -> str:
    """`value` to two digits of `scale`, such as its noise."""
    return f"{value:.{_decimals(scale, 2)}f}" if scale > 0 else f"{value:.5g}"


def interval(lower: float | None, upper: float | None) -> str:
    """Rounded outwards, to three digits of its width."""
    if lower is None or upper is None:
        return ""
    decimals = _decimals(upper - lower, 3)
    unit = 10**decimals
    ends = math.floor(lower * unit) / unit, math.ceil(upper * unit) / unit
    return " to ".join(f"{end:.{decimals}f}" for end in ends)


def paragraph(text: str) -> str:
    return f"<p>{html.escape(text)}</p>" if text else ""


def table(rows: Iterable[Mapping[str, object]]) -> str:
    """Without the columns that are empty in every row."""
    cells = [{key: "" if cell is None else str(cell) for key, cell in row.items()} for row in rows]
    columns = [key for key in (cells[0] if cells else ()) if any(row[key] for row in cells)]

    def line(tag: str, texts: Iterable[str]) -> str:
        opening = f'<{tag} style="text-align: left">'
        return f"<tr>{''.join(f'{opening}{html.escape(text)}</{tag}>' for text in texts)}</tr>"

    body = "".join(line("td", (row[key] for key in columns)) for row in cells)
    return f"<table><thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>"


def meter(used: int, left: int, text: str) -> str:
    return (
        f'<p><progress value="{used:d}" max="{used + left:d}"></progress> {html.escape(text)}</p>'
    )


def block(*parts: str) -> str:
    # The classes keep a notebook from reading a team's $name$ as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _decimals(scale: float, digits: int) -> int:
    return min(max(digits - 1 - math.floor(math.log10(scale)), 0), 17) if scale > 0 else 17


def axes(names: Sequence[str], ax: Any) -> Any:
    """matplotlib's, or the given ones, with a row for each name."""
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("Plots need matplotlib: pip install 'holdout[plot]'") from error
    if ax is None:
        _, ax = pyplot.subplots(figsize=(7, 1.6 + 0.3 * len(names)), layout="constrained")
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)
    return ax


def legend(ax: Any) -> None:
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize="small")

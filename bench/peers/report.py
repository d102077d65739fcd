"""The benchmark's table and chart."""

import math
import statistics
from pathlib import Path
from typing import NamedTuple

from contenders import LIMIT, OURS

START, END = "<!-- The benchmark writes from here -->", "<!-- to here. -->"


class Row(NamedTuple):
    name: str
    micros: dict[str, float]
    remarks: list[str]

    def peers(self) -> dict[str, float]:
        return {name: time for name, time in self.micros.items() if name not in (OURS, LIMIT)}

    def speed_up(self) -> float:
        return min(self.peers().values()) / self.micros[OURS]


def heading(names: list[str]) -> str:
    columns = ["Workload", *names, "Speed-up", "Of limit"]
    return f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}"


def line(row: Row, names: list[str]) -> str:
    """The fastest peer is in bold."""
    cells = [f"`{row.name}`"]
    for name in names:
        time = row.micros.get(name)
        text = "" if time is None else f"{time:.{(time < 1) + (time < 100)}f}"
        cells.append(f"**{text}**" if time == min(row.peers().values()) else text)
    share = f"{row.micros[LIMIT] / row.micros[OURS]:.0%}" if LIMIT in row.micros else ""
    return f"| {' | '.join(cells)} | {row.speed_up():.2f} | {share} |"


def summary(rows: list[Row]) -> str:
    mean = statistics.geometric_mean(row.speed_up() for row in rows)
    losses = [f"`{row.name}`" for row in rows if row.speed_up() < 1]
    return "\n".join(
        [
            f"The geometric mean of the {len(rows)} speed-ups is **{mean:.2f}**.",
            f"Rankwise is slower on {', '.join(losses) or 'none'}.",
            *(f"On `{row.name}`, {remark}." for row in rows for remark in row.remarks),
        ]
    )


def chart(rows: list[Row]) -> str:
    """Bars from 1, on a scale of powers of two."""
    rows = sorted(rows, key=Row.speed_up, reverse=True)
    low = min(-1, math.floor(math.log2(rows[-1].speed_up())))
    high = max(1, math.ceil(math.log2(rows[0].speed_up())))
    bottom = 40 + 20 * len(rows)

    def x_of(power: float) -> int:
        return round(150 + 440 * (power - low) / (high - low))

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 {bottom + 30}" width="720" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>',
        '<text x="150" y="22" font-size="15">Speed-up over the fastest peer</text>',
    ]
    for power in range(low, high + 1):
        parts.append(
            f'<path d="M{x_of(power)} 36V{bottom}" stroke="{"#ddd" if power else "#333"}"/>'
            f'<text x="{x_of(power)}" y="{bottom + 16}" text-anchor="middle">{2.0**power:g}</text>'
        )
    for place, row in enumerate(rows):
        y, peers = 40 + 20 * place, row.peers()
        left, right = sorted([x_of(0), x_of(math.log2(row.speed_up()))])
        parts.append(
            f'<text x="140" y="{y + 11}" text-anchor="end">{row.name}</text>'
            f'<rect x="{left}" y="{y}" width="{right - left}" height="14" '
            f'fill="{"#2b6cb0" if row.speed_up() >= 1 else "#c05621"}"/>'
            f'<text x="{right + 5}" y="{y + 11}">{row.speed_up():.2f} '
            f'<tspan fill="#666">{min(peers, key=peers.__getitem__)}</tspan></text>'
        )
    return "\n".join([*parts, "</svg>\n"])


def write_page(page: Path, text: str, rows: list[Row]) -> None:
    """Replaces the marked part of the page, and the chart beside it."""
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_text(f"{before}{START}\n\n{text}\n\n{rest[rest.index(END) :]}", encoding="utf-8")
    page.with_suffix(".svg").write_text(chart(rows), encoding="utf-8")

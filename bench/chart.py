"""A bar chart of ratios, as SVG."""

import math
from html import escape

LABELS, DOUBLING, ROW = 290, 62, 17  # pixels


def ratio_chart(title: str, ratios: dict[str, float]) -> str:
    """Bars run from 1, on a logarithmic scale."""

    def x(ratio: float) -> float:
        return round(LABELS + DOUBLING * math.log2(2 * ratio), 1)

    doublings = math.ceil(math.log2(max(ratios.values()))) + 1
    width, bottom = x(2**doublings), 30 + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 25}" font-family="sans-serif" '
        'font-size="12"><rect width="100%" height="100%" fill="white"/>',
        f'<text x="8" y="18" font-weight="bold">{escape(title)}</text>',
    ]
    for tick in (2**power for power in range(doublings)):
        parts.append(f'<path d="M{x(tick)} 28V{bottom}" stroke="#ccc"/>')
        parts.append(f'<text x="{x(tick)}" y="{bottom + 15}" text-anchor="middle">{tick}</text>')
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, color = 30 + ROW * row, "#2563eb" if ratio >= 1 else "#d97706"
        parts.append(
            f'<text x="{LABELS - 4}" y="{y + 12}" text-anchor="end">{escape(name)}</text>'
            f'<path d="M{x(1)} {y + 8}H{x(ratio)}" stroke="{color}" stroke-width="12"/>'
            f'<text x="{x(max(ratio, 1)) + 4}" y="{y + 12}">{ratio:.1f}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])

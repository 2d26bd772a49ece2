"""Adds up the results of many recordings."""

from __future__ import annotations

import csv
import json
from collections import Counter, defaultdict
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

MERGED_FILES = "summary.json", "counts.csv", "index.html"
_TOTALS = "frames", "duration_s", "events", "tracks"
_STATES = {0: "complete", 3: "cannot be read", 4: "partly read", 130: "interrupted"}
_WITH_RESULTS = 0, 4


def _as_text(name: str) -> str:
    """So that a spreadsheet does not take it as a formula."""
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@'")) else name


def _add_up(summaries: list[dict[str, Any]]) -> dict[str, Any]:
    lines: defaultdict[str, Counter[str]] = defaultdict(Counter)
    zones: dict[str, dict[str, float]] = {}
    for summary in summaries:
        for name, counts in summary["lines"].items():
            lines[name].update(counts)
        for name, zone in summary["zones"].items():
            total = zones.setdefault(name, dict.fromkeys(zone, 0))
            total["visits"] += zone["visits"]
            total["seconds"] = round(total["seconds"] + zone["seconds"], 3)
            total["most_inside"] = max(total["most_inside"], zone["most_inside"])
    totals = {key: round(sum(summary[key] for summary in summaries), 3) for key in _TOTALS}
    return {**totals, "lines": lines, "zones": zones}


def _page(header: list[str], table: list[list[Any]]) -> str:
    def row(name: str, *cells: object) -> str:
        link = f'<a href="./{quote(name, errors="surrogateescape")}/report.html">{escape(name)}</a>'
        return f"<tr><td>{link if len(cells) > 1 else escape(name)}" + "".join(f"<td>{cell}" for cell in cells)

    start = '<!doctype html>\n<meta charset="utf-8">\n<title>Recordings - tripod</title>\n<table cellpadding="4">'
    titles = "<tr>" + "".join(f"<th>{escape(title)}" for title in header)
    return "\n".join([start, titles, *(row(*cells) for cells in table), "</table>\n"])


def write_merged(output: Path, exit_codes: dict[Path, int]) -> dict[str, Any]:
    """Writes MERGED_FILES from each recording's folder, and gives the totals."""
    summaries = {
        folder: json.loads((folder / "summary.json").read_bytes())
        for folder, code in exit_codes.items()
        if code in _WITH_RESULTS
    }
    totals = _add_up(list(summaries.values()))
    counted = [(line, direction) for line in totals["lines"] for direction in ("left", "right")]
    header = ["recording", "state", "start_time", *_TOTALS, *(" ".join(column) for column in counted)]
    table = []
    for folder, code in exit_codes.items():
        cells: list[Any] = [str(folder.relative_to(output)), _STATES.get(code, "failed")]
        if summary := summaries.get(folder):
            cells += [summary["start_time"] or "", *(summary[key] for key in _TOTALS)]
            cells += [summary["lines"].get(line, {}).get(direction, "") for line, direction in counted]
        table.append(cells)
    with (output / "counts.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, header))
        writer.writerows([_as_text(name), *cells, *[""] * (len(header) - len(cells) - 1)] for name, *cells in table)
    (output / "index.html").write_text(_page(header, table), "utf-8", "replace")
    merged = {"format": 1, "recordings": len(exit_codes), "complete": not any(exit_codes.values()), **totals}
    (output / "summary.json").write_text(json.dumps(merged, indent=2) + "\n")
    return merged

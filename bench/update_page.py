"""Measures this machine, and rewrites the tables and charts of docs/performance.md.

usage: python bench/update_page.py VIDEO CAMERA [archive|core|long|growth|study|objects|live|cpu|gpu]...

VIDEO gives the kernels' frames, and CAMERA is 1080p H.264. The parts `long` and `gpu` are left out where there is
no CUDA device, unless they are named. The second also needs nvcc and PyTorch.
"""

import math
import re
import statistics
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import archive
import live
import objects
import program
import study
from chart import ratio_chart

DOCS = program.ROOT / "docs"
CAMERA_RATE = 25


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    def cell(value: object) -> str:
        return f"{value:.{0 if value >= 100 else 1 if value >= 3 else 2}f}" if isinstance(value, float) else str(value)

    lines = [header.split("|"), ["---"] * (header.count("|") + 1), *(map(cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def rewrite(section: str, *paragraphs: str) -> None:
    page, text = DOCS / "performance.md", "\n\n".join(paragraphs)
    marked = f"<!-- {section} -->\n{text}\n<!-- end -->"
    page.write_text(re.sub(f"<!-- {section} -->.*?<!-- end -->", lambda _: marked, page.read_text(), flags=re.DOTALL))
    print(text, flush=True)


def pace_table(unit: str, paces: list[program.Pace]) -> str:
    header = f"one {unit}|frames a second|time against the first row|cameras|{unit}s for 10,000 cameras"
    rows = []
    for name, rate, megabytes in paces:
        needed = math.ceil(10_000 * CAMERA_RATE / rate)
        rows.append(
            [name, rate, paces[0].rate / rate, rate / CAMERA_RATE, needed, *[round(megabytes)] * bool(megabytes)]
        )
    return table(header + "|memory, MB" * bool(paces[0].megabytes), rows)


def update_core(video: Path, camera: Path, scratch: Path) -> None:
    rewrite("core", f"{program.hardware('cpu')}.", pace_table("core", program.paces_on_one_core(camera, scratch)))


def update_archive(video: Path, camera: Path, scratch: Path) -> None:
    busy = archive.on_busy_recording(video, scratch)
    rows = ([one.name, one.seconds, one.seconds / busy[0].seconds, round(one.megabytes)] for one in busy)
    rewrite("busy", table("never still|processor time, s|against the first row|memory, MB", rows))
    if not archive.MAKER.exists():
        print(f"The archive is not measured, since {archive.MAKER} is not there.")
        return
    still = list(archive.on_archive(video, scratch))
    rows = ([one.name, one.seconds, still[0].seconds / one.seconds, round(one.megabytes), one.found] for one in still)
    rewrite("archive", table("the archive|processor time, s|times faster than decoding|memory, MB|visits found", rows))


def long_table(paces: list[program.Pace]) -> str:
    rows = ([name, rate, rate / paces[0].rate, round(megabytes)] for name, rate, megabytes in paces)
    return table("one long recording|frames a second|times faster than one thread|host memory, MB", rows)


def update_long(video: Path, camera: Path, scratch: Path) -> None:
    program.ffmpeg("-stream_loop", "9", "-i", camera, "-c", "copy", scratch / "long.mp4")
    paces = program.paces_on_one_recording(scratch / "long.mp4", scratch / "results")
    rewrite("long", "; ".join(filter(None, map(program.hardware, ("cpu", "cuda")))) + ".", long_table(paces))


def update_live(video: Path, camera: Path, scratch: Path) -> None:
    walker, busy = live.walker_films(video, scratch), live.busy_films(video)
    made, lost, dropped = live.restart(walker, scratch)
    rewrite(
        "alerts",
        f"{program.hardware('cpu')}.",
        table("from full view to|events|median, s|longest, s", live.delays(walker, scratch)),
        f"Four cameras whose commands all hung made {made} records while their broker was stopped for 30 s and started "
        f"again. Of those, {lost} were lost, and {dropped} frames were dropped.",
    )
    loads = (2, False), (15, True), (25, True), (30, True), (35, True)
    header = "one core analyses|cameras|its load, %|load a camera, %|dropped frames|delay, s|memory, MB"
    rewrite("streams", table(header, (live.on_one_core(busy, scratch, *load) for load in loads)))
    header = "cameras|walks found|dropped frames|load, % of a core|memory after 1, 6 and 10 minutes, MB"
    rewrite("many", table(header, [live.many(walker, scratch)]))


def update_growth(video: Path, camera: Path, scratch: Path) -> None:
    rows = (
        [load.inputs, f"{load.frames:,}", load.seconds, 1e6 * load.seconds / load.inputs / load.frames, load.megabytes]
        for load in program.growth(camera, scratch)
    )
    rewrite("growth", table("inputs|frames of each|processor time, s|µs a frame|memory, MB", rows))


def update_study(video: Path, camera: Path, scratch: Path) -> None:
    header = "recounted from|processor time, s|memory, MB|the report, MB|to open it, s"
    rewrite("study", table(header, study.recounts(scratch)))


def update_objects(video: Path, camera: Path, scratch: Path) -> None:
    if not objects.MODEL.exists():
        print(f"Objects are not measured, since {objects.MODEL} is not there.")
        return
    runs = {
        "footage|crossings|zones|events": objects.on_footage(scratch),
        "PETS|MOTA|IDF1": objects.on_pets(video, scratch),
    }
    tables = []
    for header, run in runs.items():
        rows = list(run)
        tables.append(table(f"{header}|processor time, s|times less", ([*row, rows[0][-1] / row[-1]] for row in rows)))
    cost = objects.cost_on_archive(video, scratch)
    rewrite("objects", *tables, f"On the archive, `--objects person` takes {cost:.2f} times as long as motion alone.")


def update_cpu(video: Path, camera: Path, scratch: Path) -> None:
    # Only now, or their memory would count as the program's in the parts above.
    import cpu_peers
    import cv2
    import numpy

    rows = list(cpu_peers.measure(video, scratch))
    ratios = {row.kernel: row.theirs / row.ours for row in rows}
    options = ["--device", "cpu", "--threads", "1", "--frames", "30", "--rounds", "1"]
    masked = [program.time_kernels(scratch / "frames.y4m", "people*", *options) for _ in range(program.ROUNDS)]
    whole, half, tenth = (statistics.median(run[name].microseconds for run in masked) for name in masked[0])
    rewrite(
        "cpu",
        f"{program.hardware('cpu')}; OpenCV {cv2.__version__}, NumPy {numpy.__version__}.",
        table(
            "kernel|tripod, µs|peer|peer, µs|floor, µs|gain from a second thread|times faster",
            ([*row, ratios[row.kernel]] for row in rows),
        ),
        "In the geometric mean, the eight reductions are "
        f"{statistics.geometric_mean(ratios[name] for name in ratios if name[:4] in ('sum_', 'max_')):.2f} "
        "times faster than their peers.\n"
        f"With a mask that leaves half the picture, `people` takes {half / whole:.0%} of its time, "
        f"and with one that leaves a tenth, {tenth / whole:.0%}.",
    )
    named = {f"{row.kernel} / {row.peer}": ratios[row.kernel] for row in rows}
    (DOCS / "cpu.svg").write_text(ratio_chart("Times faster than the peer, on one CPU thread", named))


def update_gpu(video: Path, camera: Path, scratch: Path) -> None:
    import gpu_peers
    import torch

    runs = [
        program.time_kernels(video, "--device", device, "--size", size, "--rounds", "3", *names)
        for size in ("1920x1080", "3840x2160")
        for device, names in (("cuda", []), ("opencl", ["[!w]*", "watch", "watch_people"]))
    ]
    rewrite(
        "apis",
        table(
            "µs|floor|CUDA|OpenCL|CUDA, 4K|OpenCL, 4K|OpenCL against CUDA, 4K",
            (
                [name, timing.floor, *(run[name].microseconds for run in runs), runs[3][name][0] / runs[2][name][0]]
                for name, timing in runs[1].items()
            ),
        ),
        "With 32 cameras on CUDA, `watch` analyses a 1080p frame in "
        f"{runs[0]['watch_32x25_frames'].microseconds / (32 * 25):.0f} µs.",
    )
    rewrite("nvdec", pace_table("GPU", program.paces_on_one_gpu(camera, scratch)))
    rows = list(gpu_peers.measure())
    setting = f"{program.hardware('cuda')}; CUDA {torch.version.cuda}, PyTorch {torch.__version__}."
    rewrite("gpu", setting, table("µs|tripod|best peer|its time|floor", rows))
    named = {f"{name} / {peer}": theirs / ours for name, ours, peer, theirs, _ in rows}
    (DOCS / "gpu.svg").write_text(ratio_chart("Times faster than the best peer, on the GPU", named))


def main() -> None:
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    parts = {
        "archive": update_archive,
        "core": update_core,
        "long": update_long,
        "growth": update_growth,
        "study": update_study,
        "objects": update_objects,
        # These hold much memory, which would count as the program's in the parts above.
        "live": update_live,
        "cpu": update_cpu,
        "gpu": update_gpu,
    }
    for part in sys.argv[3:] or [part for part in parts if part not in ("long", "gpu") or program.hardware("cuda")]:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))


if __name__ == "__main__":
    main()

"""tripod-ray: runs `tripod watch` on each of many recordings, as tasks of a Ray cluster."""

from __future__ import annotations

import argparse
import codecs
import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tripod._engine_calls import FAILED, INTERRUPTED, WRONG_USAGE, check, load_engine

MERGED_FILES = "summary.json", "counts.csv", "index.html"
OWN_OPTIONS = "-o", "--output", "-y", "--resume", "--join", "--live", "--jsonl", "--device", "--threads"


class Job(NamedTuple):
    recording: Path
    folder: Path


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "tripod-ray",
        usage="%(prog)s RECORDING... -o DIR [OPTION...] [-- OPTION OF 'tripod watch'...]",
        description="Spreads recordings over a Ray cluster, retries lost work, and merges the counts. "
        "Every node must have tripod, and see the recordings and DIR at the same paths.",
        epilog="example: tripod-ray archive/*.mp4 -o results --address auto -- --people --line door=320,480,320,0",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("recordings", nargs="*", type=Path, metavar="RECORDING")
    add("--list", type=Path, metavar="FILE", help="more recordings, one a line")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--address", help="of the cluster, as for ray.init (default: a running one, or this machine alone)")
    add("--per-gpu", type=int, default=8, metavar="N", help="recordings at once on a GPU (default 8; 0 for no GPUs)")
    add("--gpu-api", choices=("cuda", "opencl"), default="cuda")
    add("--retries", type=int, default=3, metavar="N", help="of a recording whose worker is lost (default 3)")
    add("--resume", action="store_true", help="skip the recordings that are finished")
    add("-y", dest="overwrite", action="store_true", help="overwrite results")
    add("--quiet", action="store_true")
    split = words.index("--") if "--" in words else len(words)
    settings = parser.parse_intermixed_args(words[:split])
    settings.options = words[split + 1 :]
    try:
        _check(settings)
    except (ImportError, OSError, ValueError) as error:
        parser.exit(WRONG_USAGE, f"tripod-ray: {error}\n")
    return settings


def read_list(file: Path) -> list[Path]:
    """One recording a line, from the list's folder. A name may be in quotes, as spreadsheets and Explorer write it."""
    text = os.fsdecode(file.read_bytes().removeprefix(codecs.BOM_UTF8))
    if "\0" in text:
        raise ValueError(f"{file} is not plain text; save it in UTF-8")
    is_descriptor = file.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    folder = Path() if is_descriptor else file.parent
    names = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith('"') and line.endswith('"') and not (folder / line).exists():
            names.append(line[1:-1].replace('""', '"'))
        elif not line.startswith("# ") or (folder / line).exists():
            names.append(line)
    return [folder / name for name in names if name]


def _check_config(name: str) -> None:
    if Path(name).exists() and not Path(name).is_file():
        raise ValueError(f"{name} must be a file, since every task reads the config")
    try:
        config = json.loads(Path(name).read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{name} must be JSON, in UTF-8: {error}") from None
    if isinstance(config, dict) and "cameras" in config:
        raise ValueError(f'{name} has "cameras", but here a config is for all the recordings')


def _check(settings: argparse.Namespace) -> None:
    if settings.list:
        settings.recordings += read_list(settings.list)
    if not settings.recordings:
        raise ValueError("no recording is given")
    if settings.per_gpu < 0 or settings.retries < 0:
        raise ValueError("--per-gpu and --retries cannot be negative")
    pieces = [piece for word in settings.options for piece in word.split("=", 1)]
    for at, piece in enumerate(pieces):
        if piece in OWN_OPTIONS:
            raise ValueError(f"{piece} cannot be passed on to 'tripod watch'")
        if pieces[at - 1 : at] == ["--config"]:
            _check_config(piece)
    load_engine()
    from tripod import _engine

    check(*_engine.check_merged(os.fsencode(settings.output), settings.overwrite or settings.resume))


def _jobs(recordings: list[Path], output: Path) -> list[Job]:
    """The results mirror the recordings' tree, so no two share a folder."""
    paths = dict.fromkeys(Path(os.path.normpath(recording.absolute())) for recording in recordings)
    root = os.path.commonpath([path.parent for path in paths])
    return [Job(path, output.absolute() / path.relative_to(root)) for path in paths]


def _die_with_parent() -> None:
    """Or a lost worker's program would go on writing beside its retry."""
    set_parent_death_signal = 1
    ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)


def watch_recording(job: Job, options: list[str], device: str, working_folder: Path) -> tuple[int, str]:
    """Runs on a worker. Gives the exit code and the messages."""
    program = shutil.which("tripod", path=sysconfig.get_path("scripts")) or shutil.which("tripod")
    if not program or not job.folder.is_dir():
        lack = f"cannot see {job.folder}" if program else "has no tripod program"
        return FAILED, f"tripod-ray: the node {os.uname().nodename} {lack}\n"
    done = subprocess.run(
        [program, "watch", job.recording, "-o", job.folder, "--quiet", "--threads", "1", "--device", device, *options],
        cwd=working_folder if working_folder.is_dir() else None,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        preexec_fn=_die_with_parent,
    )
    if done.returncode < 0:
        raise ChildProcessError(f"tripod was ended by {signal.Signals(-done.returncode).name}")
    return done.returncode, done.stderr


def _run(ray: Any, jobs: list[Job], settings: argparse.Namespace) -> Iterator[tuple[Job, int, str]]:
    """Ray places and retries the tasks. Only as many are submitted as fit, so the faster devices get more of them."""
    task = ray.remote(max_retries=settings.retries, retry_exceptions=[ChildProcessError])(watch_recording)
    options = [*settings.options, "--resume" if settings.resume else "-y"]
    needs = {settings.gpu_api: {"num_cpus": 0, "num_gpus": 1 / max(settings.per_gpu, 1)}, "cpu": {"num_cpus": 1}}
    waiting = deque(jobs)
    running: dict[Any, tuple[Job, str]] = {}
    while waiting or running:
        resources = ray.cluster_resources()
        # One task more than fits tells an autoscaler that there is work.
        room = {settings.gpu_api: resources.get("GPU", 0) * settings.per_gpu, "cpu": resources.get("CPU", 0) + 1}
        for reference, (job, device) in list(running.items()):
            if not room[device]:
                ray.cancel(reference)
                waiting.append(job)
                del running[reference]
        for device, slots in room.items():
            for _ in range(min(int(slots) - sum(used == device for _, used in running.values()), len(waiting))):
                job = waiting.popleft()
                running[task.options(**needs[device]).remote(job, options, device, Path.cwd())] = job, device
        for reference in ray.wait(list(running), timeout=5)[0]:
            job = running.pop(reference)[0]
            try:
                code, messages = ray.get(reference)
                yield job, code, messages
            except ray.exceptions.RayError as error:
                yield job, FAILED, f"tripod-ray: gave up on {job.recording}: {str(error).splitlines()[-1]}\n"


def write_merged(output: Path, exit_codes: dict[Path, int]) -> int:
    """Writes MERGED_FILES from each recording's folder, and gives the most serious code."""
    from tripod import _engine

    entries = tuple((os.fsencode(folder.relative_to(output)), code) for folder, code in exit_codes.items())
    return _engine.merge(os.fsencode(output), entries)


def _spread(ray: Any, settings: argparse.Namespace) -> int:
    jobs = _jobs(settings.recordings, settings.output)
    for job in jobs:
        if not (settings.overwrite or settings.resume) and job.folder.is_dir() and any(job.folder.iterdir()):
            print(f"tripod-ray: {job.folder} exists; give -y to overwrite it, or --resume", file=sys.stderr)
            return WRONG_USAGE
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray.init(settings.address, include_dashboard=False, logging_level="ERROR", log_to_driver=False)
    for job in jobs:
        job.folder.mkdir(parents=True, exist_ok=True)
    for name in MERGED_FILES:
        (settings.output / name).unlink(missing_ok=True)
    codes: dict[Path, int] = {}
    try:
        for job, codes[job.folder], messages in _run(ray, jobs, settings):
            progress = "" if settings.quiet else f"{len(codes)} of {len(jobs)}: {job.recording}\n"
            print(messages + progress, end="", file=sys.stderr)
            if list(codes.values()) == [WRONG_USAGE] * 3:
                break
    except KeyboardInterrupt:
        codes |= {job.folder: INTERRUPTED for job in jobs if job.folder not in codes}
    ray.shutdown()
    worst = write_merged(settings.output.absolute(), {job.folder: codes.get(job.folder, WRONG_USAGE) for job in jobs})
    if not settings.quiet:
        merged = json.loads((settings.output / "summary.json").read_bytes())
        print(f"{merged['events']} events and {merged['tracks']} tracks, in {settings.output / 'index.html'}")
    return worst


def main() -> int:
    settings = _parse(sys.argv[1:])
    try:
        import ray
    except ImportError:
        print("tripod-ray: Ray is missing; run: pip install 'tripod-cv[ray]'", file=sys.stderr)
        return WRONG_USAGE
    try:
        return _spread(ray, settings)
    except OSError as error:
        print(f"tripod-ray: {error}", file=sys.stderr)
        return FAILED


if __name__ == "__main__":
    sys.exit(main())

"""The rules of docs/architecture.md that a compiler does not enforce."""

import re
import subprocess

import pytest
from support import ROOT

ENGINE = ROOT / "build/libtripod-engine.so"


def output_of(*command):
    return subprocess.check_output(command, text=True, cwd=ROOT)


@pytest.mark.parametrize("top", ["src", "engine"])
def test_a_folder_includes_only_those_above_it_in_the_manual(top):
    table = [line for line in (ROOT / "docs/architecture.md").read_text().splitlines() if line.startswith(f"| `{top}/")]
    order = [name for line in table for name in re.findall(r"(\w+)/`", line.split("|")[1])]
    assert sorted(order) == sorted(folder.name for folder in (ROOT / top).iterdir() if folder.is_dir())
    for rank, folder in enumerate(order):
        for file in (ROOT / top / folder).iterdir():
            assert set(re.findall(r'#include "(\w+)/', file.read_text())) <= set(order[: rank + 1]), file


def test_the_program_includes_no_header_of_ffmpeg():
    headers = output_of("cc", "-M", "-D_GNU_SOURCE", "-Iinclude", "-Iengine", "-Icli", *(ROOT / "cli").rglob("*.c"))
    assert "engine/media/prefetch.h" in headers
    assert re.findall(r"\S*/lib(?:av|sw)\w+/\S+", headers) == []


def test_the_engine_exports_what_its_header_declares_and_no_more():
    declared = re.findall(r"^TRIPOD_ENGINE_API [^(]*?(\w+)\(", (ROOT / "include/tripod/engine.h").read_text(), re.M)
    assert set(output_of("nm", "--dynamic", "--defined-only", "--just-symbols", ENGINE).split()) == set(declared)
    assert "[libtripod-engine.so.0]" in output_of("readelf", "--dynamic", ENGINE)


def test_the_engine_leaves_the_terminal_and_the_process_alone():
    used = set(re.findall(r" U (?:__)?(\w+?)(?:_chk)?\b", output_of("nm", "--dynamic", ENGINE)))
    assert "av_read_frame" in used
    forbidden = "stdout stderr printf puts putchar perror exit abort signal sigaction setrlimit setlocale setenv"
    assert used & set(forbidden.split()) == set()


def test_the_engine_has_no_mutable_globals():
    symbols = output_of("objdump", "--syms", ROOT / "build/engine/libtripod_engine_static.a")
    assert re.search(r" O \.data\.rel\.ro\S*\s.* csv_output", symbols)
    assert re.findall(r" O \.(?:bss|data)(?!\.rel\.ro)\S*\s.* (\S+)", symbols) == []

"""tripod declares the drivers' functions itself. They must agree with the makers' headers."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT

STRUCTS = {
    "cuda_copy": ("CUDA_MEMCPY2D", {"from.memory_type": "srcMemoryType", "to.pitch": "dstPitch", "rows": "Height"}),
    "cuda_launch_attribute": ("CUlaunchAttribute", {"value": "value"}),
    "cuda_launch_config": ("CUlaunchConfig", {"stream": "hStream", "attribute_count": "numAttrs"}),
    "cuda_node_params": ("CUDA_KERNEL_NODE_PARAMS", {"arguments": "kernelParams", "context": "ctx"}),
}
# Prints the size of each value, and of the result and each parameter of a function.
PRELUDE = """#include <cstddef>
#include <cstdio>
template <class R, class... A> void sizes(R (*)(A...)) {
    for (size_t size : {sizeof(R), sizeof(A)...}) printf("%zu ", size);
}
"""


def printed(folder, header, statements, *flags):
    body = "".join(f'{statement}; puts("");' for statement in statements)
    source = f"#include <initializer_list>\n{PRELUDE}{header}\nint main() {{ {body} }}"
    command = "c++", "-w", "-fpermissive", "-x", "c++", "-", "-o", folder / "probe", *flags
    subprocess.run(command, input=source, text=True, check=True)
    return subprocess.check_output(folder / "probe", text=True).splitlines()


def compare(folder, api, their_header, structs, *flags):
    text = (ROOT / f"src/device/{api}_api.h").read_text()
    constants = set(re.findall(r"^    (C[A-Z_0-9]+) = ", text, re.MULTILINE)) - {"CL_MAP_READ_AND_WRITE"}
    functions = re.findall(r"X\([\w *]+, (c\w+),", text)
    assert len(constants) > 5 < len(functions)
    shared = [f'printf("{name} %ld", (long){name})' for name in sorted(constants)]
    ours = shared + [f"sizes({api}_api().{name})" for name in functions]
    theirs = shared + [f"sizes((decltype(&{name}))0)" for name in functions]
    for own, (other, fields) in structs.items():
        for statements, name, members in (ours, own, fields), (theirs, other, fields.values()):
            statements += [f'printf("%zu %zu", sizeof({name}), offsetof({name}, {member}))' for member in members]
    own_header = f'#define _Alignas alignas\n#define _Static_assert static_assert\n#include "device/{api}_api.h"'
    assert printed(folder, own_header, ours, f"-I{ROOT}/src", f"-I{ROOT}/include") == printed(
        folder, their_header, theirs, *flags
    )


def test_opencl(tmp_path):
    compare(tmp_path, "opencl", "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl_ext.h>", {})


def test_cuda(tmp_path):
    if not (nvcc := shutil.which("nvcc")):
        pytest.skip("there is no CUDA toolkit")
    compare(tmp_path, "cuda", "#include <cuda.h>", STRUCTS, f"-I{Path(nvcc).resolve().parent.parent}/include")

#!/usr/bin/python3
"""Which toolkit quickstart builds with, and what packaging/kernels compiles again.

nvcc and nvidia-smi are imitations, so this says nothing of the code that a real nvcc makes.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ["awk", "g++", "dirname", "head", "paste", "python3", "readlink", "sed", "sort", "tr"]
ARCHS = {"12.4": "50 61 75 86 89 90", "12.9": "50 61 75 86 89 90 120", "13.0": "75 86 89 90 120"}

NVCC = """#!/bin/bash
case $1 in
  --version) echo 'Cuda compilation tools, release {release}, V{release}.1' ;;
  --list-gpu-arch) printf 'compute_%s\\n' {archs} ;;
  --options-file)
    echo "made: ${{*: -1}} gpu/shared.h /usr/include/math.h" >used.d
    echo "$*" >"${{*: -2:1}}" ;;
esac
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def run(folder, *command):
    """Run with no programs but the imitations and a few tools."""
    if not (folder / "tools").exists():
        for tool in TOOLS:
            program = sys.executable if tool == "python3" else shutil.which(tool) or "false"
            write(folder / "tools" / tool, f'#!/bin/sh\nexec "{program}" "$@"\n')
    environment = {
        "PATH": os.pathsep.join([str(folder / "bin"), str(folder / "tools")]),
        "CUDA_FOLDERS": str(folder),
        "XDG_CACHE_HOME": str(folder / "cache"),
        "LANG": "C.UTF-8",
    }
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def install(folder, release):
    write(folder / "bin/nvcc", NVCC.format(release=release, archs=ARCHS[release]))


def choose(folder, driver, cards, on_path=None, beside=None):
    """Return the release and the targets, and what the user is told."""
    lines = "".join(f"echo '{card}, {driver}.10.01'\n" for card in cards)
    write(folder / "bin/nvidia-smi", f"#!/bin/sh\n{lines or 'exit 9'}")
    if on_path:
        install(folder, on_path)
    if beside:
        install(folder / f"cuda-{beside}", beside)

    script = """set -euo pipefail; . "$1"; find_nvcc_for_cards || exit 0
        echo $(nvcc --version | sed 's/.*release //; s/,.*//') $archs"""
    result = run(folder, "/bin/bash", "-c", script, "test", ROOT / "tools/lib/setup.sh")
    assert result.returncode == 0, result.stderr
    return result.stdout.strip(), result.stderr


def test_debians_driver_gets_no_cuda_13(folder):
    chosen, told = choose(folder, 550, ["8.6"], "13.0")
    assert not chosen
    assert "driver 550 cannot run CUDA 13" in told
    assert "Install CUDA 12" in told and "apt install nvidia-cuda-toolkit" in told


def test_an_older_toolkit_beside_it_is_found(folder):
    assert choose(folder, 535, ["8.9"], "13.0", "12.9")[0] == "12.9 89"


def test_the_one_on_path_is_preferred(folder):
    assert choose(folder, 580, ["8.6"], "12.4", "13.0")[0] == "12.4 86"


def test_a_gtx_10_gets_no_cuda_13(folder):
    chosen, told = choose(folder, 580, ["6.1"], "13.0")
    assert not chosen
    assert "CUDA 13 does not support this card" in told and "Install CUDA 12" in told


def test_of_two_cards_one_is_better_than_none(folder):
    assert choose(folder, 580, ["6.1", "8.6"], "13.0")[0] == "13.0 86"


def test_two_cards_are_better_than_one(folder):
    assert choose(folder, 580, ["8.6", "6.1"], "13.0", "12.9")[0] == "12.9 61,86"


def test_a_card_newer_than_the_toolkit_gets_its_latest_ptx(folder):
    assert choose(folder, 570, ["12.0"], "12.4")[0] == "12.4 90"


def test_an_rtx_50_is_not_sent_to_debians_toolkit(folder):
    chosen, told = choose(folder, 570, ["12.0"])
    assert not chosen
    assert "cuda-nvcc-12-9" in told and "nvidia-cuda-toolkit" not in told


def test_no_card_or_an_old_driver_builds_for_the_cpu(folder):
    for driver, cards in [(550, []), (510, ["8.6"])]:
        chosen, told = choose(folder, driver, cards, "12.4")
        assert not chosen
        assert "driver 525 or later" in told


def make_sources(root):
    for name in ["packaging/kernels", "gpu/backends/cuda/"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if name.endswith("/") else shutil.copy)(ROOT / name, root / name)
    for name in ["one.cu", "two.cu", "shared.h"]:
        write(root / "gpu" / name, "int x;\n")
    return root


def compile_kernels(folder, root):
    """Return the folder that it prints, and the modules that it compiled."""
    result = run(folder, root / "packaging/kernels")
    assert result.returncode == 0, result.stderr
    compiled = sorted(line.split()[1] for line in result.stderr.splitlines())
    return Path(result.stdout.strip()), compiled


def test_a_release_needs_cuda_12_8_or_9(folder):
    root = make_sources(folder / "sources")
    for release in [None, "12.4", "13.0"]:
        if release:
            install(folder, release)
        result = run(folder, root / "packaging/kernels")
        assert result.returncode == 1 and not result.stdout
        assert (release or "no nvcc") in result.stderr and "cuda-nvcc-12-9" in result.stderr


def test_only_changed_modules_are_compiled(folder):
    install(folder, "12.9")
    first, compiled = compile_kernels(folder, make_sources(folder / "sources"))
    assert compiled == ["one", "two"]
    assert "compress-mode" not in (ROOT / "gpu/backends/cuda/nvcc-options").read_text()
    assert all(f"sm_{n}" in (first / "one.fatbin").read_text() for n in [61, 75, 86, 90, 120])

    root = make_sources(folder / "else where")
    write(root / "gpu/shared.h", "/* Why. */\n  int x;\n")
    (folder / "bin/nvcc").unlink()
    assert compile_kernels(folder, root) == (first, [])

    install(folder, "12.9")
    write(root / "gpu/three.cu", "int x;\n")
    write(root / "gpu/one.cu", "int y;\n")
    assert compile_kernels(folder, root)[1] == ["one", "three"]
    write(root / "gpu/shared.h", "int y;\n")
    assert compile_kernels(folder, root)[1] == ["one", "three", "two"]


def test_stale_kernels_are_not_embedded(folder):
    install(folder, "12.9")
    root = make_sources(folder / "sources")
    kernels = compile_kernels(folder, root)[0]
    embed = [root / "gpu/backends/cuda/embed-kernels.py", folder / "out.c", folder / "out.d"]
    embed += ["12.9", "sm_61,sm_86,compute_80", "--made-from", root, kernels / "one.fatbin"]

    assert run(folder, *embed).returncode == 0
    assert "machine_code[] = { 61, 86, 0 }" in (folder / "out.c").read_text()
    assert "shared.h" in (folder / "out.d").read_text()

    write(root / "gpu/shared.h", "int y;\n")
    result = run(folder, *embed)
    assert result.returncode == 1
    assert "gpu/shared.h has changed" in result.stderr and "packaging/kernels" in result.stderr


def main():
    tests = {name[5:]: test for name, test in globals().items() if name.startswith("test_")}
    status = 0
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests.items(), 1):
        with tempfile.TemporaryDirectory(prefix="gpu-filters toolkits-") as folder:
            try:
                test(Path(folder))
                print(f"ok {number} - {name}")
            except AssertionError:
                status = 1
                print(f"not ok {number} - {name}")
                traceback.print_exc()
    return status


if __name__ == "__main__":
    sys.exit(main())

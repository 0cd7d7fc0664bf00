"""What Windows leaves to a command: wildcards, long paths, case, files in use and the console."""

import os
import pty
import re
import subprocess
from contextlib import contextmanager, suppress

import pictures as p
from harness import find_wine_processes, wait_for
from tap import cases
from test_folders import tree
from windows_user import as_windows

BLUR = ["apply", "box-blur", "--radius", "1"]


@cases(
    [
        ("star", r"wild\*.png", ["B.PNG", "a.png", "é 写真.png"]),
        ("question mark", r"wild\?.p?g", ["B.PNG", "a.png"]),
        ("other case", r"wild/É*", ["é 写真.png"]),
        ("folder", r"wil?\day*\*.png", ["c.png", "d.png"]),
        ("brackets", r"wild\[a].*", ["[a].tif"]),
    ]
)
def test_wildcards(user, title, word, wanted):
    if not (user.folder / "wild").exists():
        names = ["a.png", "B.PNG", "é 写真.png", ".hidden.png", "a.pngx"]
        user.make_files("wild", {**dict.fromkeys(names, p.plain()), "[a].tif": p.plain("tiff")})
        user.make_files("wild/day 1", {"c.png": p.plain()})
        user.make_files("wild/day 2", {"d.png": p.plain()})
    user.run(*BLUR, "-o", title, word)
    assert tree(user.folder / title) == wanted


def test_wildcard_that_matches_nothing(user):
    done = user.run(*BLUR, "-o", "no match", "*.gif", status=1)
    assert "*.gif: No file matches it." in done.stderr


def test_long_paths(user):
    """Wine has no limit, so its trace must show each long path in the form that Windows allows."""
    deep = "/".join(["глубоко" * 8] * 5)
    (user.folder / deep).parent.mkdir(parents=True)
    user.make_files(deep, {"a.png": p.plain(), "b.ppm": p.plain("ppm")})
    words = [*BLUR, "--then", "integral-image", "--overwrite", "-o", f"{deep}/out"]

    user.run(*words, f"{deep}/*.p??")
    trace = user.call("gpu-filters", *words, f"{deep}/a.png", WINEDEBUG="-all,trace+file").stderr
    user.run(*BLUR, "--recursive", "-o", "mirror", deep.partition("/")[0])

    for path in (f"{deep}/out/b.ppm", f"mirror/{deep.partition('/')[2]}/a.png"):
        p.check_blurred(user.folder / path, p.RGB)
    assert len(os.listdir(user.folder / deep / "out")) == 6

    calls = r"(?:CreateFileW|GetFileAttributes\w*|FindFirstFileExW|\w+DirectoryW|MoveFile\w+)"
    paths = re.findall(rf'trace:file:{calls} \(?L"([^"]*\\0433[^"]*)', trace)
    assert len(paths) > 10
    assert [path for path in paths if not path.startswith(r"\\\\?\\Z:")] == []


def test_names_that_differ_only_in_case(user):
    paths = user.make_files("upper", {"É.png": p.plain()})
    paths += user.make_files("lower", {"é.png": p.plain()})
    done = user.run(*BLUR, "--overwrite", "-o", "one case", *paths, status=1)
    assert "one case/é.png is already the result of upper/É.png" in done.stderr


def test_hidden_files_are_passed_over(user):
    user.make_files("marked", {"a.png": p.plain(), "b.png": p.plain()})
    user.wine("attrib", "+h", r"marked\b.png")
    user.run(*BLUR, "-o", "marked out", "marked")
    assert tree(user.folder / "marked out") == ["a.png"]


@contextmanager
def held_open(user, path):
    command = ["wine", "cmd", "/c", "pause", ">>", as_windows(path)]
    with subprocess.Popen(command, env=user.environment, stdin=subprocess.PIPE) as holder:
        size = path.stat().st_size
        wait_for(lambda: path.stat().st_size > size, "the prompt in the file")
        yield
        holder.stdin.write(b"\n")


def test_result_that_is_open_elsewhere(user):
    """The squares are moved first, and must come back."""
    [path] = user.make_files("in use", {"a.png": p.plain()})
    user.make_files("in use/out", {"a-sum.npy": b"old", "a-squares.npy": b"old"})
    out = user.folder / "in use/out"
    with held_open(user, out / "a-sum.npy"):
        done = user.run(
            "apply", "integral-image", "--overwrite", "-o", "in use/out", path, status=1
        )
    assert "a-sum.npy is read-only, or open in another program" in done.stderr
    assert {file.name: file.read_bytes()[:3] for file in out.iterdir()} == {
        "a-sum.npy": b"old",
        "a-squares.npy": b"old",
    }


def test_console_shows_any_name(user):
    [path] = user.make_files("console", {"фото é.png": p.plain()})
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    command = ["gpu-filters", *BLUR, "-o", "console/out", path]
    shown = b""
    with subprocess.Popen(command, cwd=user.folder, env=user.environment, **streams):
        os.close(terminal)
        with suppress(OSError):
            while b"png" not in shown:
                shown += os.read(screen, 4096)
    os.close(screen)
    assert "фото é.png" in shown.decode().replace("\x1b[1C", " ")


def test_gimp_ends_with_a_killed_command(user):
    paths = user.make_files("orphans", {f"{i}.ppm": p.plain("ppm") for i in range(100)})
    command = ["gpu-filters", *BLUR, "-o", "orphans/out", *paths]
    with subprocess.Popen(
        command, cwd=user.folder, env=user.environment, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        assert find_wine_processes("script-fu.exe", "-gimp")
        process.kill()
    wait_for(lambda: not find_wine_processes(".exe", "-gimp"), "the plug-ins to end")
    wait_for(lambda: not find_wine_processes(".exe", "--batch"), "GIMP to end")

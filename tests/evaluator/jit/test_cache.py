"""A kernel's machine code is kept until its source, or any that it imports, is edited."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from evaluator.jit import cache
from tests.command import ROOT

KERNEL = """
from evaluator.jit.kernels import kernel, on_compile
on_compile.append(lambda: print("compiling"))
{imports}

@kernel
def answer():
    return {value}
"""
IMPORTS = {
    "relative": ("from .numbers import VALUE", "VALUE"),
    "from the parent": ("from .. import shared", "shared.VALUE"),
    "indented": ("if True:\n    from {package}.inner.numbers import VALUE", "VALUE"),
    "on several lines": ("from {package}.inner import (\n    numbers,\n)", "numbers.VALUE"),
    "second on its line": ("import math, {package}.inner.numbers as n", "n.VALUE"),
    "through another module": ("from .passing import VALUE", "VALUE"),
}


def answers(folder, modules):
    script = "".join(f"import {name}; print({name}.answer())\n" for name in modules)
    variables = {"PYTHONPATH": str(ROOT), "RAILBIRD_CACHE": str(folder / "cache")}
    command = [sys.executable, "-B", "-c", script]
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True)


@pytest.mark.slow
@pytest.mark.parametrize("package", ["harness", "elsewhere"])
def test_an_edit_is_noticed_however_it_is_imported(tmp_path, package):
    shutil.copytree(ROOT / "evaluator", tmp_path / "evaluator")  # so that this `harness` is ours
    (inner := tmp_path / package / "inner").mkdir(parents=True)
    for folder in (inner, inner.parent):
        (folder / "__init__.py").touch()
    (inner / "passing.py").write_text("from .numbers import VALUE\n")
    for number, (imports, value) in enumerate(IMPORTS.values()):
        source = KERNEL.format(imports=imports.format(package=package), value=value)
        (inner / f"kernel{number}.py").write_text(source)
    modules = [f"{package}.inner.kernel{number}" for number in range(len(IMPORTS))]

    def answers_with(value):
        for file in (inner / "numbers.py", inner.parent / "shared.py"):
            file.write_text(f"VALUE = {value}\n")
        return answers(tmp_path, modules).split()

    assert set(answers_with(1)) == {"compiling", "1"}
    assert answers_with(1) == ["1"] * len(IMPORTS)
    assert [it for it in answers_with(2) if it != "compiling"] == ["2"] * len(IMPORTS)


def test_an_edit_to_a_kernel_outside_our_packages_is_noticed(tmp_path):
    for value in ("1", "2"):
        (tmp_path / "mine.py").write_text(KERNEL.format(imports="", value=value))
        assert answers(tmp_path, ["mine"]).split() == ["compiling", value]


def test_a_fingerprint_follows_every_import_of_our_own_modules(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    files = [file for package in cache.OUR_PACKAGES for file in (ROOT / package).rglob("*.py")]
    assert len(files) > 100
    for file in files:
        source = file.read_bytes()
        found = cache._parsed(source, is_ours=True)[1]
        assert set(map(tuple, found)) >= set(cache.imports_in(source)), file


def test_the_cache_keeps_its_size_by_dropping_what_has_gone_longest_unused(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "MOST_BYTES", 3_500)
    digest, now = "0" * 24, time.time()
    days_unused = {
        "kernels/notes.txt": 9,  # the user's own
        f"sandbox/bot-{digest}/kernels/act-{digest}": 8,
        f"freezeouts/{digest}.npz": 7,
        f"tables/ranks-{digest[:20]}": 6,
        f"kernels/old-{digest}": 5,
        f"kernels/read-{digest}": 4,
        f"sandbox/seed-{digest}/kernels/act-{digest}": 0,
    }
    for name, days in days_unused.items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(1_000))
        os.utime(path, (now - 86_400 * days, now - 86_400 * (20 - days)))
        os.utime(path.parents[1], (now, now - 86_400 * days))

    def left():
        return {it.name.partition("-")[0] for it in tmp_path.glob("*/*")}

    cache.save(tmp_path / f"kernels/new-{digest}", bytes(1_000))
    assert left() == {"notes.txt", "read", "seed", "new"}
    cache.prune(tmp_path, 0)
    assert left() == {"notes.txt", "seed"}  # which a sandbox is reading

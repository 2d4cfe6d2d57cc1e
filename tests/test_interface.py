"""Pins what a release promises: the names that the manual shows, flags, and JSON keys.

`interface.txt` lists them. A line may be added, but one that changes or goes breaks someone's script.
`python -m tests.test_interface` writes the file afresh, and its diff is then the change to review.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import re
import shlex
import tempfile
from pathlib import Path

import pytest

from tests.command import ROOT, Launcher
from tournaments.cli import build

PINNED = Path(__file__).with_name("interface.txt")
PUBLIC = (
    "evaluator",
    "evaluator.solvers",
    "harness",
    "harness.histories",
    "harness.testing",
    "bots",
    "tournaments",
    "tournaments.learning",
    "tournaments.stats",
)
SMALL = "--stack 10 --seed 1 --workers 1"
CASH = f"--hands 60 --game-hands 10 {SMALL}"
RUNS = {
    "new": "new mine.py",
    "bots": "bots",
    "check": "check mine.py --hands 2",
    "match": f"match alice bob --games 4 {SMALL} --out match",
    "resume": "resume match --games 6 --workers 1",
    "cash": f"cash bob station {CASH} --styles --out cash",
    "cash at three seats": f"cash alice bob@2 {CASH}",
    "league": f"league alice bob station --games 2 {SMALL}",
    "league --cash": f"league alice bob --cash {CASH}",
    "bracket": f"bracket alice bob@3 --games 2 {SMALL}",
    "mtt": f"mtt station bob@3 --games 2 {SMALL}",
    "mtt --stacks": "mtt alice bob@2 --stacks 5,4,3 --blinds 1/2 --games 2 --seed 1 --workers 1",
    "compare --mtt": f"compare alice bob --mtt --seats 3 --games 2 {SMALL}",
    "compare": f"compare alice bob {CASH}",
    "sweep": f"sweep 'shover(range=?)' --values 20%,40% --against bob {CASH} --no-duplicate",
    "run shortstack": "run shortstack --hands 100 --seed 1 --workers 1",
    "run bob-vs-the-field": f"run bob-vs-the-field --bot bob --bot station --sizes 4 --games 4 {SMALL}",
    "report": "report cash --sample 20",
    "export": "export cash --hands 2 --to two.phhs",
    "verify": "verify two.phhs",
    "report FILE": "report two.phhs",
    "equity": "equity AhAs KdKc",
    "predict": "predict alice bob --stack 10",
    "predict --structure": "predict alice bob --stack 10 --structure 1/2,2/4",
    "exploit": "exploit bob --stack 10",
    "exploit, by play": f"exploit station --bets fcpa --hands 40 {SMALL}",
    "train": "train --stack 6 --deals 64 --to mine.npz",
    "strategy": "strategy mine.npz",
    "ladder": f"ladder . --out ../club --mark bob --no-isolate --games 2 {SMALL}",
    "solve shover": "solve shover --stack 10 --folds 72o",
    "solve spot": "solve spot --board 2c2d7h9sKd --oop AA,43s --ip QQ --pot 9 --stack 9 --hole AhAd",
    "solve pushfold": "solve pushfold",
    "solve freezeout": "solve freezeout --stack 6",
    "solve freezeout --players 3": "solve freezeout --players 3 --stack 3 --prizes 5/3/2",
    "solve table": "solve table 9 7 8 --prizes 7/3 --deals 10k --seat SB --shove AA",
    "solve shortstack": "solve shortstack",
    "solve icm": "solve icm 5 3 2 --prizes 7/3",
    "cash --carry": f"cash bob station --carry {CASH}",
    "league --seats": f"league alice bob station --cash --seats 3 {CASH}",
    "cash, to review": f"cash folder station --hands 2000 {SMALL} --out folds",
    "review": "review folds",
    "tune": f"tune 'tag(bluffs=?)' --between 0:1 --against bob --hands 20k {SMALL}",
    "train --against": f"train --against bob --hands 640 --to net.npz {SMALL}",
}
# Objects whose keys are data, such as the names of bots or hands.
KEYED_BY_DATA = {
    *("depth", "left_out", "worths"),
    *("breakdowns", "candidates", "chances", "fault_kinds", "folds", "parameters", "values"),
    *("position", "street", "opponent", "starting_hand", "actions", "shares"),
}
PATHS_KEYED_BY_DATA = {".candidates.*", ".leaks[].ranges"}


def shown_words():
    """In the manual's code, the examples, and the built-in bots that it invites users to copy."""
    pages = [
        it for it in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")) if it.stem != "architecture"
    ]
    code = [found for it in pages for found in re.findall(r"(?s)```.*?```|`[^`]+`", it.read_text())]
    code += [
        it.read_text() for folder in ("examples", "bots") for it in (ROOT / folder).glob("*.py")
    ]
    return set(re.findall(r"\w+", " ".join(code)))


SHOWN = shown_words()


def parameters(function):
    """Their names and kinds, and which may be left out."""
    signature = inspect.signature(function)
    bare = [
        it.replace(annotation=it.empty, default=it.empty if it.default is it.empty else ...)
        for it in signature.parameters.values()
        if it.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def members(cls):
    names = {it.name for it in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    for base in cls.__mro__:
        if base.__module__.partition(".")[0] in PUBLIC:
            names |= {*vars(base), *inspect.get_annotations(base)}
    for name in sorted(name for name in names & SHOWN if name[0] != "_"):
        member = getattr(cls, name, None)
        own = inspect.isfunction(member) or inspect.ismethod(member)
        yield name + parameters(member) if own else name


def python_lines():
    for package in PUBLIC:
        module = importlib.import_module(package)
        for name in sorted(SHOWN.intersection(module.__all__)):
            thing = getattr(module, name)
            function = inspect.unwrap(getattr(thing, "py_func", thing))
            if isinstance(thing, enum.EnumType):
                rest = ": " + " ".join(thing.__members__)
            elif inspect.isclass(thing):
                # Of a built-in bot, only the name and the parameters are promised.
                listed = (
                    sorted(inspect.get_annotations(thing)) if package == "bots" else members(thing)
                )
                rest = ": " + " ".join(it for it in listed if it[0] != "_")
            else:
                rest = parameters(function) if inspect.isfunction(function) else ""
            yield f"python {package}.{name}{rest}".rstrip(": ")
            answer = inspect.isfunction(function) and function.__annotations__.get("return")
            if inspect.isclass(answer) and answer.__name__ not in SHOWN and any(members(answer)):
                yield f"python {package}.{name} gives: {' '.join(members(answer))}"


def commands(command=None, name="railbird"):
    command = command or build()
    yield name, command
    for word, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{name} {word}")


def flags(command):
    options = [it for it in command.params if it.param_type_name == "option"]
    return {flag for it in options for flag in (*it.opts, *it.secondary_opts)}


def flag_lines():
    for name, command in commands():
        arguments = [it.metavar for it in command.params if it.param_type_name == "argument"]
        yield " ".join(["flags", name, *arguments, *sorted(flags(command))])


def keys(value, path="", by_data=False):
    """Each object's path, with a key of it."""
    if isinstance(value, list):
        for each in value:
            yield from keys(each, path + "[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            if not by_data:
                yield path, key
            below = f"{path}.{'*' if by_data else key}"
            yield from keys(each, below, key in KEYED_BY_DATA or below in PATHS_KEYED_BY_DATA)


def json_lines():
    with tempfile.TemporaryDirectory() as outer, Launcher() as launcher:
        (folder := Path(outer, "entries")).mkdir()  # the ladder's club goes beside it
        for name, line in RUNS.items():
            found, printed = {}, launcher.run(folder, *shlex.split(line), "--json").stdout
            for path, key in keys(json.loads(printed)):
                found.setdefault(path, set()).add(key)
            for path in sorted(found):
                yield f"json {name} {path or '.'}: {' '.join(sorted(found[path]))}"


KINDS = {"python": python_lines, "flags": flag_lines, "json": json_lines}


@pytest.mark.parametrize("kind", KINDS)
def test_the_interface_is_as_pinned(kind):
    pinned = [line for line in PINNED.read_text().splitlines() if line.startswith(kind)]
    assert list(KINDS[kind]()) == pinned


def test_run_takes_the_options_of_every_format():
    found = {name.removeprefix("railbird "): flags(command) for name, command in commands()}
    shared = {"--stack", "--blinds", "--ante", "--seed", "--workers", "--out", "--json", "--strict"}
    for name in ("match", "cash", "league", "bracket", "mtt", "compare", "sweep"):
        assert shared | {"--time-limit", "--cluster"} <= found[name]
        assert found[name] - {"--watch", "--follow", "--pace"} <= found["run"]


def test_each_help_fits_80_columns_and_has_an_example_that_parses(railbird):
    found = dict(commands())
    for name, command in found.items():
        text = railbird(*name.split()[1:], "--help").stdout
        assert "Example: " in text
        assert not re.search(r"<(bool|str|int|list)|…", text), name
        assert all(it.help or it.hidden for it in command.params), name
        example = command.epilog.removeprefix("Example: ")
        assert example.startswith(name)
        if not hasattr(command, "commands"):
            command.make_context(name, shlex.split(example.removeprefix(name)))


def test_the_help_lists_every_command_in_two_screens(railbird):
    lines = railbird("--help", env={"COLUMNS": "80"}).stdout.splitlines()
    assert len(lines) <= 48
    assert {line.split()[1] for line in lines if line.startswith("│")} >= set(build().commands)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ma", ["match"]),
        ("match bob m", ["maniac", "mine.py"]),
        ("cash --dup", ["--duplicate"]),
        ("run a", ["alice-vs-bob"]),
    ],
)
def test_the_shell_completes(typed, offered, tmp_path, monkeypatch, capsys):
    (tmp_path / "mine.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("_RAILBIRD_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"railbird {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        build()([], prog_name="railbird")
    assert capsys.readouterr().out.split() == offered


def test_the_manual_names_every_command():
    manual = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
    assert [name for name, _ in commands() if name not in manual] == []


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for lines in KINDS.values() for line in lines()))

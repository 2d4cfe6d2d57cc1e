"""What import-linter cannot hold of the layout."""

import ast
import collections
import graphlib
import re

import grimp

from tests.command import ROOT

PACKAGES = ("evaluator", "harness", "bots", "tournaments")
SOURCES = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
# Released names, which stay; and a solver's game, with the class that plays or extends it.
SHARED = {"Verdict", "Raiser", "Shortstack"}


def test_no_two_classes_share_a_name():
    classes = collections.Counter(
        node.name
        for file in SOURCES
        for node in ast.parse(file.read_text()).body
        if isinstance(node, ast.ClassDef)
    )
    assert {name for name, count in classes.items() if count > 1} == SHARED


def test_views_read_typed_parts_and_never_compare_a_formats_name():
    views = [file for file in SOURCES if file.is_relative_to(ROOT / "tournaments/views")]
    assert views
    assert [
        it for it in views if re.search(r"\.details\b|\.format (==|!=|in)", it.read_text())
    ] == []


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too, as do those that only a type checker follows."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imported = {it: graph.find_modules_directly_imported_by(it) - {it} for it in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imported).static_order())) > 400

"""Counts the hand-set numbers in the stages and the jobs: named constants, and literals in comparisons.

Each is a decision that no data made, so the count should only fall. 0 and 1 in a comparison test a sign or a count,
and are left out. Other literals, such as factors and sizes, are counted apart, so that moving a number shows.
"""

import argparse
import ast
from collections import Counter
from pathlib import Path

import streamtext

PACKAGES = (
    "detection",
    "recognition",
    "layout",
    "tracking",
    "pipeline",
    "jobs/subtitles",
    "jobs/speech",
    "jobs/scoreboard",
)


def numbers(*trees: ast.AST) -> set[ast.Constant]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {node for node in nodes if isinstance(node, ast.Constant) and type(node.value) in (int, float)}


def count(source: str) -> Counter[str]:
    module = ast.parse(source)
    definitions = [line for line in module.body if isinstance(line, ast.Assign) and numbers(line)]
    names = sum(isinstance(node, ast.Name) for line in definitions for node in ast.walk(line.targets[0]))
    indices = numbers(*(node.slice for node in ast.walk(module) if isinstance(node, ast.Subscript)))
    literals = {node for node in numbers(module) if node.value not in (0, 1)} - indices - numbers(*definitions)
    compared = numbers(*(node for node in ast.walk(module) if isinstance(node, ast.Compare))) & literals
    surplus = max(len(numbers(*definitions)) - names, 0)  # in constants that hold several
    other = len(literals - compared) + surplus
    return Counter(lines=len(source.splitlines()), named=names, compared=len(compared), other=other)


def counts_in(folder: Path) -> dict[Path, Counter[str]]:
    """For each module. The papers' methods are left out: their numbers are their authors'."""
    paths = (path for path in sorted(folder.rglob("*.py")) if "papers" not in path.relative_to(folder).parts)
    return {path: count(path.read_text("utf-8")) for path in paths}


def print_row(name: object, counts: Counter[str]) -> None:
    hand_set = counts["named"] + counts["compared"]
    print(f"| {name} | {counts['lines']} | {counts['named']} | {counts['compared']} | {hand_set} | {counts['other']} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(streamtext.__file__).parent, help="of any release")
    parser.add_argument("--modules", action="store_true", help="list each")
    options, total = parser.parse_args(), Counter[str]()
    if missing := [package for package in PACKAGES if not (options.root / package).is_dir()]:
        parser.error(f"{options.root} has no package {missing[0]}")
    print("| package | lines | named | compared | hand-set | other |\n" + "|---" * 6 + "|")
    for package in PACKAGES:
        modules = counts_in(options.root / package)
        for path, counts in modules.items() if options.modules else ():
            print_row(path.relative_to(options.root), counts)
        subtotal = sum(modules.values(), Counter[str]())
        print_row(package, subtotal)
        total += subtotal
    print_row("all", total)


if __name__ == "__main__":
    main()

"""Counts the hand-set numbers between a frame and an event: named constants, and literals in comparisons.

Each is a decision that no data made, so the count should only fall. 0 and 1 in a comparison test a sign or a count,
and are left out. Other literals, such as factors and sizes, are counted apart, so that moving a number shows.
"""

import argparse
import ast
from collections import Counter
from pathlib import Path

import streamtext

STAGES = ("detection", "recognition", "tracking", "pipeline")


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
    return Counter(named=names, compared=len(compared), other=len(literals - compared) + surplus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", nargs="?", type=Path, default=Path(streamtext.__file__).parent)
    package, total = parser.parse_args().package, Counter[str]()
    print("named compared other")
    for path in (path.relative_to(package) for stage in STAGES for path in sorted((package / stage).rglob("*.py"))):
        if "papers" not in path.parts and (counts := count((package / path).read_text("utf-8"))).total():
            print(f"{counts['named']:5} {counts['compared']:8} {counts['other']:5}  {path}")
            total += counts
    print(f"{total['named'] + total['compared']} named or compared, and {total['other']} other")


if __name__ == "__main__":
    main()

import json
import os
import pty
from pathlib import Path

import cv2
import pytest
from PIL import Image

from streamtext import Settings
from streamtext.cli import picture_task
from streamtext.cli.picture_task import PictureTask, outcomes
from tests.batches import write_signs
from tests.clips import blank, with_text

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


def test_a_table_is_printed_by_row_and_is_a_block_apart_from_the_sign_below(command):
    picture = with_text(blank(480, 420), "Closed on Sunday", (30, 340))
    for row, cells in enumerate([("Tea", "2.50"), ("Coffee", "3.25"), ("Cake", "4.75")]):
        for column, text in enumerate(cells):
            picture = with_text(picture, text, (30 + 280 * column, 30 + 48 * row))
    cv2.imwrite("menu.png", picture)
    assert command("image", "menu.png").stdout == "Tea 2.50\nCoffee 3.25\nCake 4.75\nClosed on Sunday\n"
    record = json.loads(command("image", "menu.png", "--json").stdout)
    table, sign = record["blocks"]
    assert table["lines"] == list(range(6))
    assert sign == {"box": record["lines"][6]["box"], "text": "Closed on Sunday", "lines": [6]}


def test_doubt_is_marked_on_a_terminal_and_not_in_a_pipe(command):
    files = [f"{blur}.png" for blur in (1, 3, 4, 5)]
    for file in files:
        cv2.imwrite(file, cv2.GaussianBlur(with_text(blank(200, 52), "Departures", (10, 6)), (0, 0), int(file[0])))
    screen, terminal = pty.openpty()
    command("image", "--line", *files, stdout=terminal)
    clear, *_, blurred = os.read(screen, 1000).decode().splitlines()
    os.close(screen), os.close(terminal)
    assert clear == "1.png: Departures"
    assert "\x1b[4m" in blurred and "(?)" in blurred
    assert "(?)" not in command("image", "--line", *files).stdout


def test_files_shared_among_workers_keep_their_order_and_their_errors(monkeypatch):
    signs = write_signs(".", 6)
    files = [*map(str, signs), "missing.png"]
    monkeypatch.setattr(picture_task, "TRIAL", -1)
    monkeypatch.setattr(picture_task, "usable_cores", lambda: 2)
    monkeypatch.setattr(picture_task, "load_pages", None)  # so this process cannot be the one that reads them
    *read, missing = outcomes(PictureTask(Settings(reader="builtin"), False, None), files)
    assert [outcome.pages[0].lines[0].text for outcome in read] == list(signs.values())
    assert missing == ([], [], "cannot read missing.png: No such file or directory")


def save_pages(name, *texts):
    first, *others = (
        Image.fromarray(with_text(blank(320, 180, (40 + 20 * n,) * 3), text)) for n, text in enumerate(texts)
    )
    first.save(name, save_all=True, append_images=others)


def test_every_page_is_read_and_every_text_of_an_animation_once(command):
    files = ["a.tif", "a.gif", "a.webp", "a.png"]
    for file in files:
        save_pages(file, "Gate 12", "Gate 12", "Closed")
    records = map(json.loads, command("image", *files, "--json").stdout.splitlines())
    for file, record in zip(files, records, strict=True):
        expected = [(1, "Gate 12"), *[(2, "Gate 12")] * (file == "a.tif"), (3, "Closed")]
        assert [(line["page"], line["text"]) for line in record["lines"]] == expected
        assert [(block["page"], record["lines"][block["lines"][0]]["text"]) for block in record["blocks"]] == expected
    assert command("batch", "image", "a.tif", "-o", "out", "--format", "txt").returncode == 0
    assert Path("out/a.txt").read_text() == "Gate 12\nGate 12\nClosed\n"


def test_the_pages_before_a_damaged_one_are_kept(command):
    save_pages(path := Path("a.tif"), "Gate 12", "Closed")
    path.write_bytes(path.read_bytes()[:-50_000])
    done = command("image", path)
    assert (done.returncode, done.stdout) == (1, "Gate 12\n") and "cannot read page 2 of a.tif" in done.stderr


def test_lines_that_plain_text_leaves_out_are_counted(command):
    done = command("image", Path(__file__).parents[1] / "pipeline/georgian.png")
    assert "found but not read" in done.stderr

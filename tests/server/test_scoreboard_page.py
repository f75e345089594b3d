"""The scoreboard's set-up page and overlay in real Chromium, used as a volunteer would during a match."""

import json
import signal
import tomllib
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from streamtext.jobs.scoreboard.layout import Layout
from tests.boards import HEIGHT, LAYOUT, RATE, TIP_OFF, WIDTH, draw
from tests.clips import write_clip
from tests.mediamtx import wait_until

PHONE = {"width": 360, "height": 640}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("boards") / "gym.mp4", [draw(TIP_OFF)] * 10, RATE // 3)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gym.toml"


@pytest.fixture
def run(serve, clip, path, page):
    """Starts the command, opens its page, and gives the process."""

    def run(*options):
        process, url = serve("scoreboard", clip, "--layout", path, "--serve", *options)
        page.goto(url)
        expect(page.locator("#save")).to_have_attribute("title", path.name)
        return process

    return run


@pytest.fixture
def match(run, path, page):
    """With the saved layout on air."""
    path.write_text(LAYOUT.to_toml())
    process = run("--loop", "--files", path.parent / "obs")
    expect(row(page, "home").locator(".value")).to_have_text("103")
    return process


def row(page, name):
    return page.locator(f'#fields [data-name="{name}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def on_air(page):
    return json.loads(page.request.get(f"{page.url}scoreboard").text())


def saved(page, path):
    press(page, "Save")
    expect(page.locator("#save")).to_have_text("Saved")
    return Layout.load(path)


def override(page, name, text):
    row(page, name).get_by_label("Override").fill(text)
    page.keyboard.press("Enter")
    expect(row(page, name).locator(".value")).to_have_text(text)


def drag(page, x0, y0, x1, y1):
    area = page.locator("#boxes").bounding_box()
    for (x, y), act in (((x0, y0), page.mouse.down), ((x1, y1), page.mouse.up)):
        page.mouse.move(area["x"] + area["width"] * x / WIDTH, area["y"] + area["height"] * y / HEIGHT, steps=2)
        act()


def stop(process):
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    return process.stderr.read()


def test_a_field_drawn_and_saved_is_on_the_overlay_after_a_restart(run, page, path):
    process = run()
    for _ in range(2):
        page.get_by_label("Zoom in").click()
    assert page.locator("#boxes").bounding_box()["width"] > 2.5 * page.locator("#stage").bounding_box()["width"]
    page.locator("#stage").evaluate("stage => stage.scrollTo(stage.scrollLeft, 0.52 * stage.scrollHeight)")
    drag(page, *LAYOUT.fields["period"].box[:3], 279)
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("lions\n")
    row(page, "lions").get_by_label("Kind").select_option("score")
    page.locator(".box").focus()
    for _ in range(3):
        page.keyboard.press("Shift+ArrowDown")
    expect(row(page, "lions").locator(".value")).to_have_text("4")
    page.wait_for_function("() => document.querySelector('.mask').naturalWidth > 0")
    saved(page, path)
    fields = {"lions": {"kind": "score", "box": pytest.approx(LAYOUT.fields["period"].box, abs=2)}}
    assert tomllib.loads(path.read_text()) == {"version": 1, "size": [WIDTH, HEIGHT], "fields": fields}
    assert "not saved" not in stop(process)


def test_a_recording_that_has_ended_is_said_to_have_ended(run, page, path):
    path.write_text(LAYOUT.to_toml())
    run()
    expect(page.locator("#condition")).to_contain_text("has ended, so nothing is being read")
    expect(row(page, "home").locator(".status")).to_have_text("stale")


def test_a_wrong_name_stays_with_its_reason_and_stops_the_saving(match, page, path):
    page.set_viewport_size(PHONE)
    home = row(page, "home")
    for name, reason in (("", "needs a name"), ("away", "already a field"), ("2 lions", "starts with a letter")):
        home.get_by_label("Name").fill(name)
        press(page, "Save")
        expect(home.locator(".message")).to_contain_text(reason)
        expect(page.locator("#problem")).to_contain_text("Not saved")
        expect(home.get_by_label("Name")).to_have_value(name)
        expect(page.locator("#save")).to_have_text("Save")
        for message in (home.locator(".message"), page.locator("#problem")):
            expect(message).to_be_in_viewport(ratio=1)
        assert home.locator(".message").bounding_box()["y"] < page.locator("#footer").bounding_box()["y"]
    page.locator("#footer").evaluate("footer => footer.style.minHeight = '400px'")
    page.wait_for_function(
        "message => message.getBoundingClientRect().bottom <= footer.getBoundingClientRect().top",
        arg=home.locator(".message").element_handle(),
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    page.keyboard.press("Escape")
    expect(home.get_by_label("Name")).to_have_value("home")
    expect(page.locator("#save")).to_have_text("Saved")
    assert Layout.load(path) == LAYOUT


def test_a_double_click_removes_one_field_and_undo_brings_it_back(match, page):
    override(page, "home", "99")
    row(page, "home").get_by_label("Remove").dblclick(delay=80)
    expect(row(page, "home").get_by_role("button", name="Undo")).to_be_visible()
    assert list(on_air(page)["fields"]) == ["clock", "away", "period"]
    press(page, "Undo")
    expect(row(page, "home").locator(".status")).to_have_text("by hand")
    assert list(on_air(page)["fields"].items()) == list((TIP_OFF | {"home": "99"}).items())


def test_nothing_goes_on_air_by_accident(match, page):
    home = row(page, "home")
    home.get_by_label("Override").fill("55")
    page.locator("h1").click()
    expect(home.locator(".message")).to_contain_text("Not on air yet")
    home.get_by_label("Override").press("Escape")
    expect(home.get_by_label("Override")).to_have_value("")
    page.get_by_role("button", name="Send test values").dblclick(delay=80)
    press(page, "Cancel")
    assert "overridden" not in on_air(page)

    press(page, "Send test values")
    press(page, "Put them on air")
    expect(home.locator(".value")).to_have_text("188")
    override(page, "home", "<i>7")
    page.get_by_role("button", name="Back to the camera").dblclick(delay=80)
    expect(home.locator(".value")).to_have_text("103")
    expect(page.locator("dialog")).to_be_hidden()
    assert on_air(page)["fields"] == TIP_OFF


def test_a_field_keeps_its_override_when_renamed_and_can_be_moved_up(match, page, path):
    override(page, "away", "12")
    row(page, "away").get_by_label("Name").fill("lions")
    page.keyboard.press("Enter")
    expect(row(page, "lions").locator(".status")).to_have_text("by hand")
    files = [path.parent / "obs" / name for name in ("away.txt", "lions.txt")]
    wait_until(lambda: [file.exists() and file.read_text() for file in files] == ["", "12"])
    row(page, "lions").get_by_label("Move up").click()
    assert list(saved(page, path).fields) == list(on_air(page)["fields"]) == ["clock", "lions", "home", "period"]


def test_the_sport_outlasts_a_reload_and_unsaved_edits_outlast_the_server(run, page, path):
    process = run()
    page.get_by_label("Sport").select_option("Rugby")
    expect(page.locator("#advice")).to_contain_text("around clock")
    drag(page, *LAYOUT.fields["clock"].box)
    expect(row(page, "clock").locator(".value")).to_have_text("1:02")
    page.reload()
    expect(page.get_by_label("Sport")).to_have_value("rugby")
    expect(row(page, "home").get_by_role("button", name="Draw its box")).to_be_visible()
    press(page, "Find fields")
    expect(row(page, "home").locator(".value")).to_have_text("103")

    assert "edits that were not saved are in" in stop(process)
    expect(page.locator("#condition")).to_contain_text("unsaved edits are kept")
    run()
    press(page, "Restore them")
    expect(row(page, "home").locator(".value")).to_have_text("103")
    assert saved(page, path).fields["home"].steps == (1, 2, 3, 4, 5, 7)
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_the_page_swaps_and_takes_over_what_auto_found(run, page, path):
    run("--auto", "--loop")
    expect(row(page, "home").locator(".value")).to_have_text("103")
    page.get_by_label("Sport").select_option("Basketball")
    expect(row(page, "shot_clock")).to_be_visible()
    press(page, "Swap sides")
    expect(row(page, "home").locator(".value")).to_have_text("8")
    expect(page.locator("#condition")).to_contain_text("found automatically")
    fields = saved(page, path).fields
    assert fields["home"].box[0] > fields["away"].box[2] and Layout.load(path).sport == "basketball"
    expect(page.locator("#condition")).to_be_empty()


def test_what_auto_found_replaces_no_layout_and_is_taken_up_next_time(serve, clip, page, path):
    path.write_text(other := '[fields.lap]\nkind = "number"\nbox = [10, 310, 60, 350]\n')
    command = "scoreboard", clip, "--layout", path, "--serve", "--auto", "--loop"
    process, url = serve(*command)
    page.goto(url)
    expect(row(page, "home").locator(".value")).to_have_text("103")
    row(page, "home").get_by_label("Name").fill("lions")
    press(page, "Save")
    expect(page.locator("#save")).to_have_text("Saved")
    stop(process)
    assert path.read_text() == other
    page.goto(serve(*command)[1])
    expect(row(page, "lions").locator(".value")).to_have_text("103")
    expect(page.locator("#save")).to_have_attribute("title", "gym-2.toml")


def test_edits_on_offer_outlast_other_edits_and_a_save(run, page, path):
    path.write_text(LAYOUT.to_toml())
    draft = path.with_name("gym.unsaved.toml")
    draft.write_text(offered := Layout({"lions": LAYOUT.fields["home"]}).to_toml())
    run("--loop")
    for _ in range(2):
        page.get_by_label("The box of home").press("ArrowLeft")
        expect(page.locator("#save")).to_have_text("Save")
        saved(page, path)
    assert draft.read_text() == offered
    row(page, "period").get_by_label("Remove").click()
    press(page, "Restore them")
    expect(row(page, "lions").locator(".value")).to_have_text("103")
    press(page, "Restore them")
    expect(row(page, "home").locator(".value")).to_have_text("103")
    assert list(on_air(page)["fields"]) == ["clock", "home", "away"]


def test_whatever_follows_the_typing_of_a_name_takes_effect(match, page):
    row(page, "away").get_by_label("Name").fill("lions")
    row(page, "away").get_by_label("Move up").click(delay=300)
    wait_until(lambda: list(on_air(page)["fields"]) == ["clock", "lions", "home", "period"])
    row(page, "home").get_by_label("Name").fill("tigers")
    row(page, "home").get_by_label("Override").click()
    expect(row(page, "tigers").get_by_label("Override")).to_be_focused()
    page.keyboard.type("7\n")
    expect(row(page, "tigers").locator(".value")).to_have_text("7")


def test_a_layout_saved_under_swap_sides_suits_the_same_command(run, page, path):
    path.write_text(LAYOUT.to_toml())
    run("--loop", "--swap-sides")
    expect(row(page, "home").locator(".value")).to_have_text("8")
    page.get_by_label("The box of clock").press("ArrowLeft")
    assert saved(page, path).fields["home"].box == LAYOUT.fields["home"].box


def test_a_finger_resizes_a_box_by_the_far_end_of_its_handle(match, page, path):
    page.set_viewport_size(PHONE)
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def swipe(x, y, by):
        for kind, step in (("touchStart", 0), ("touchMove", by / 2), ("touchMove", by), ("touchEnd", None)):
            points = [] if step is None else [{"x": x + step, "y": y + step}]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    box = page.locator('.box[data-name="home"]')
    swipe(box.bounding_box()["x"] + 10, box.bounding_box()["y"] + 10, 0)
    expect(box).to_be_focused()
    handle = box.locator(".handle").bounding_box()
    assert min(handle["width"], handle["height"]) >= 44
    swipe(handle["x"] + 34, handle["y"] + 34, 20)
    growth = 20 * WIDTH / page.locator("#boxes").bounding_box()["width"]
    x0, y0, x1, y1 = LAYOUT.fields["home"].box
    assert saved(page, path).fields["home"].box == pytest.approx((x0, y0, x1 + growth, y1 + growth), abs=3)


def test_a_box_can_be_drawn_right_under_another_and_a_move_undone(match, page, path):
    x0, _, x1, y1 = LAYOUT.fields["clock"].box
    drag(page, x0 + 4, y1 + 4, x1, y1 + 30)  # from where the clock's tag lies
    expect(row(page, "field_1")).to_be_visible()
    drag(page, 150, 200, 180, 230)
    press(page, "Undo move")
    fields = saved(page, path).fields
    assert all(fields[name].box == pytest.approx(LAYOUT.fields[name].box, abs=1) for name in ("clock", "home"))


@pytest.mark.parametrize(
    ("values", "rows"),
    [
        ("home_name=WOLVERHAMPTON home=103 away=99 away_name=MONCHENGLADBACH period=4 clock=10:00 home_fouls=4", 1),
        ("home_name=ITO/SATO home_set1=6 home_games=2 home=AD away_name=HILL/PARK away_set1=4 away_games=3 away=40", 2),
        ("batting=IND runs=187 wickets=4 overs=23.4", 1),
    ],
    ids=["long", "sets", "cricket"],
)
def test_the_overlay_fits_the_sport_and_obss_default_size(serve, clip, page, path, values, rows):
    values = dict(each.split("=") for each in values.split())
    path.write_text(Layout(dict.fromkeys(values, LAYOUT.fields["home"])).to_toml())
    _, url = serve("scoreboard", clip, "--layout", path, "--serve")
    page.set_viewport_size({"width": 800, "height": 600})
    page.goto(f"{url}overlay")
    expect(page.locator("dd")).to_have_count(len(values))
    page.request.patch(f"{url}scoreboard/overrides", data=values)
    cells = [page.locator(f'[data-name="{name}"] dd') for name in values]
    for cell, text in zip(cells, values.values(), strict=True):
        expect(cell).to_have_text(text)
        expect(cell).to_be_in_viewport(ratio=0.95)
    boxes = [cell.bounding_box() for cell in cells]
    assert sum(after["y"] > before["y"] + 30 for before, after in pairwise(boxes)) == rows - 1


def test_the_overlay_is_a_score_bug(serve, clip, page, path):
    names = {f"{side}_name": LAYOUT.fields[side] for side in ("away", "home")}
    path.write_text(Layout(LAYOUT.fields | names).to_toml())
    _, url = serve("scoreboard", clip, "--layout", path, "--serve", "--token", "only-for-obs")
    page.goto(f"{url}overlay?token=only-for-obs&fields=home, Clock,hom")
    assert "token" not in page.url
    expect(page.locator("dd")).to_have_text(["103", "1:02"])
    expect(page.locator("p")).to_have_text("There is no field hom.")
    expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.add_style_tag(content="dt { display: none }")  # as OBS adds its Custom CSS
    expect(page.locator("dt").first).to_be_hidden()

    page.goto(f"{url}overlay")
    page.request.patch(f"{url}scoreboard/overrides", data={"home_name": "RMA", "away_name": "SEV"})
    expect(page.locator("dd").first).to_have_text("RMA")
    assert page.locator("dl").inner_text().split() == ["RMA", "103", "8", "SEV", "PERIOD", "4", "1:02"]

import pytest

from streamtext import OutputError
from streamtext.jobs.scoreboard.board import Values
from streamtext.jobs.scoreboard.layout import Layout
from streamtext.jobs.scoreboard.publisher import Publisher, State
from streamtext.outputs.destinations import Destinations
from streamtext.outputs.scoreboard import FieldFiles, save_layout
from tests.boards import LAYOUT
from tests.mediamtx import wait_until


def test_the_publisher_publishes_changes_only_and_never_goes_back_in_time():
    publisher, states = Publisher(), []
    publisher.outputs.append(states.append)
    for time, home in ((1.0, "3"), (2.0, "3"), (0.5, "4")):
        publisher.update(Values({"home": home}, []), time)
    assert [(state.time, state.fields["home"]) for state in states] == [(1.0, "3"), (2.0, "4")]


def test_an_override_outlasts_readings_and_ends_with_its_field():
    publisher = Publisher()
    publisher.update(Values({"home": "3"}, []), 0)
    publisher.override({"home": "5"})
    publisher.update(Values({"home": "4"}, ["home"]), 1)
    assert publisher.state == State({"home": "5"}, [], ["home"])
    publisher.update(Values({}, []), 2)
    publisher.update(Values({"home": "4"}, []), 3)
    assert publisher.state == State({"home": "4"})


def test_a_file_is_replaced_whole_and_one_that_is_stuck_holds_up_no_other(tmp_path, caplog):
    files = FieldFiles(tmp_path, Destinations())
    files(State({"home": "3"}))
    (tmp_path / "away.txt").mkdir()
    with (tmp_path / "home.txt").open() as being_read:
        for home in "45":
            files(State({"away": "1", "home": home}))
        assert (being_read.read(), (tmp_path / "home.txt").read_text()) == ("3", "5")
    assert len(caplog.records) == 1 and "away.txt" in caplog.text
    (tmp_path / "away.txt").rmdir()
    wait_until((tmp_path / "away.txt").is_file)  # with no further change
    assert (tmp_path / "away.txt").read_text() == "1"
    files.close()


def test_saving_a_layout_keeps_its_comments_and_its_mode_and_spares_a_broken_edit(tmp_path):
    (path := tmp_path / "gym.toml").write_text("# North gym\n")
    path.chmod(0o600)
    save_layout(LAYOUT, path)
    assert Layout.load(path) == LAYOUT and "# North gym" in path.read_text() and path.stat().st_mode & 0o777 == 0o600
    path.write_text("[fields.half")
    with pytest.raises(OutputError, match="no longer TOML"):
        save_layout(LAYOUT, path)
    assert path.read_text() == "[fields.half"

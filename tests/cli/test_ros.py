"""`streamtext ros` where there is no ROS. tests/run-ros tests the node."""

import os

import pytest


@pytest.mark.parametrize(("distribution", "remedy"), [("", "source its setup file"), ("jazzy", "Python of ROS jazzy")])
def test_it_says_in_one_line_what_it_needs(command, tmp_path, distribution, remedy):
    (tmp_path / "rclpy.py").write_text("raise ImportError('no C extension\\nand much advice')")
    done = command("ros", "--ros-args", "-r", "a:=b", cwd=tmp_path, env=os.environ | {"ROS_DISTRO": distribution})
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "needs ROS 2" in line and remedy in line


def test_a_mistyped_option_is_not_passed_on_to_ros(command):
    done = command("ros", "--raeder", "builtin")
    assert done.returncode == 2 and "--raeder is no option" in done.stderr

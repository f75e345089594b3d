"""`streamtext ros`."""

import os
import sys

import click

from streamtext.cli.options import settings_options
from streamtext.errors import StreamtextError, UsageError


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("ros_arguments", metavar="[--ros-args ...]", nargs=-1, type=click.UNPROCESSED)
@settings_options
def ros(ros_arguments: tuple[str, ...], **options: object) -> None:
    """Run as a ROS 2 node that reads the text in a topic of images.

    The options below are also its parameters, which take precedence:

    \b
        streamtext ros --ros-args -r image:=/camera/image_raw -p reader:=builtin
    """
    if ros_arguments and ros_arguments[0] != "--ros-args":
        raise UsageError(f"{ros_arguments[0]} is no option of streamtext; ROS's arguments come after --ros-args")
    require_ros()
    from streamtext.ros.process import run_node

    run_node(ros_arguments, options)


def require_ros() -> None:
    try:
        import rclpy.node  # noqa: F401
        import sensor_msgs.msg  # noqa: F401
    except ImportError as error:
        cause = str(error).partition("\n")[0]
        if distribution := os.environ.get("ROS_DISTRO"):  # it is sourced, so most likely built for another Python
            remedy = f"install streamtext with the Python of ROS {distribution}; this is {sys.version.split()[0]}"
        else:
            remedy = "first source its setup file, such as /opt/ros/jazzy/setup.bash"
        raise StreamtextError(f"the node needs ROS 2, with rclpy and sensor_msgs ({cause}): {remedy}") from None

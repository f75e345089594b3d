"""Starts the streamtext node.

ros2 launch ros/streamtext.launch.py image:=/camera/image_raw params_file:=streamtext.yaml
"""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

ARGUMENTS = {
    "image": ("image", "The topic of raw or compressed images."),
    "camera_info": ("", "The topic of the calibration; by default, the one beside the images."),
    "params_file": ("", "A YAML file of parameters."),
    "name": ("streamtext", "The node's name, under which it publishes."),
    "namespace": ("", "The node's namespace."),
    "use_sim_time": ("false", "Whether the node's clock follows /clock."),
    "executable": ("streamtext", "The command's path, if it is not on the PATH."),
}


def create_node(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    files = [given["params_file"]] if given["params_file"] else []
    node = Node(
        executable=given["executable"],
        arguments=["ros"],
        name=given["name"],
        namespace=given["namespace"],
        remappings=[(topic, given[topic]) for topic in ("image", "camera_info") if given[topic]],
        parameters=[{"use_sim_time": given["use_sim_time"].lower() == "true"}, *files],
        output="screen",
    )
    return [node]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=create_node)])

"""Writes small ROS bags."""

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

EPOCH = 1_700_000_000 * 10**9


def raw(pixels, encoding, padding=0):
    """The fields of a sensor_msgs/Image."""
    rows = np.pad(pixels.reshape(len(pixels), -1).view(np.uint8), ((0, 0), (0, padding)))
    height, width = pixels.shape[:2]
    big = int(pixels.dtype.byteorder == ">")
    fields = {"height": height, "width": width, "encoding": encoding, "is_bigendian": big, "step": rows.shape[1]}
    return fields | {"data": rows.ravel()}


def write_bag(path, topics, rate=10, storage="SQLITE3"):
    """`topics` gives the fields of each topic's messages. A `path` that ends in .bag gets ROS 1's format.

    A `stamp` among the fields is that of the header, in nanoseconds.
    """
    first = path.suffix == ".bag"
    store = get_typestore(Stores.ROS1_NOETIC if first else Stores.ROS2_HUMBLE)
    plugin = rosbag2.StoragePlugin[storage]

    def serialised(kind, stamp=0, **fields):
        time = store.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
        header = store.types["std_msgs/msg/Header"](*([0] if first else []), time, "camera")
        return (store.serialize_ros1 if first else store.serialize_cdr)(store.types[kind](header, **fields), kind)

    with rosbag1.Writer(path) if first else rosbag2.Writer(path, version=8, storage_plugin=plugin) as writer:
        for topic, messages in topics.items():
            kind = "sensor_msgs/msg/CompressedImage" if "format" in messages[0] else "sensor_msgs/msg/Image"
            connection = writer.add_connection(topic, kind, typestore=store)
            for index, fields in enumerate(messages):
                writer.write(connection, EPOCH + index * 10**9 // rate, serialised(kind, **fields))
    return path

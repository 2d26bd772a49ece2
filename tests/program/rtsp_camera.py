"""A camera: GStreamer's RTSP server on loopback, which plays raw H.264 in a loop. For the system's Python.

usage: rtsp_camera.py PORT FILE RATE [PASSWORD]
"""

import itertools
import sys
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

DELIMITER = b"\0\0\0\1\x09"
port, file, rate, *password = sys.argv[1:]
pictures = [DELIMITER + picture for picture in Path(file).read_bytes().split(DELIMITER)[1:]]


def play(_factory, media):
    numbers = itertools.count()

    def push(source, _size):
        number = next(numbers)
        buffer = Gst.Buffer.new_wrapped(pictures[number % len(pictures)])
        buffer.pts = buffer.dts = number * Gst.SECOND // int(rate)
        source.emit("push-buffer", buffer)

    media.get_element().get_by_name("source").connect("need-data", push)


Gst.init()
server, factory = GstRtspServer.RTSPServer(address="127.0.0.1", service=port), GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    "appsrc name=source format=time caps=video/x-h264,stream-format=byte-stream,alignment=au ! rtph264pay name=pay0"
)
factory.connect("media-configure", play)
if password:
    guard, token = GstRtspServer.RTSPAuth(), GstRtspServer.RTSPToken()
    token.set_string("media.factory.role", "viewer")
    guard.add_basic(GstRtspServer.RTSPAuth.make_basic("admin", *password), token)
    server.set_auth(guard)
    rights = "viewer, media.factory.access=true, media.factory.construct=true"
    factory.add_role_from_structure(Gst.Structure.new_from_string(rights))
server.get_mount_points().add_factory("/door", factory)
assert server.attach()
print("ready", flush=True)
GLib.MainLoop().run()

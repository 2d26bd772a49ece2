"""Video analytics for fixed cameras, with the same answer on the CPU, CUDA and OpenCL.

Host arrays run on the CPU, or on `device`, and give NumPy arrays. PyTorch and CuPy arrays stay on their GPU, and
work is queued on their library's current stream. Colour is BGR unless `order="rgb"`.
"""

from tripod import _native
from tripod._counter import Counter, CountResult, Crossing, LineCount, Visit, ZoneCount
from tripod._detect import Detector, Model, channels
from tripod._flatfield import Calibration, FlatField
from tripod._flow import PointTracker, corners, flow, track_points
from tripod._motion import Background, clean_mask, find_blobs
from tripod._network import Found, Network
from tripod._pixel import YuvFrame, convert, fill, from_yuv, gray, luv, multiply, pyr_down, resize, transpose
from tripod._run import Run, watch
from tripod._session import Device, devices, set_threads
from tripod._sums import integral, reduce
from tripod._video import Video
from tripod._watch import Event, Sighting, Watcher, WatchResult

__version__ = _native.version()
__all__ = [
    "Background",
    "Calibration",
    "CountResult",
    "Counter",
    "Crossing",
    "Detector",
    "Device",
    "Event",
    "FlatField",
    "Found",
    "LineCount",
    "Model",
    "Network",
    "PointTracker",
    "Run",
    "Sighting",
    "Video",
    "Visit",
    "WatchResult",
    "Watcher",
    "YuvFrame",
    "ZoneCount",
    "channels",
    "clean_mask",
    "convert",
    "corners",
    "devices",
    "fill",
    "find_blobs",
    "flow",
    "from_yuv",
    "gray",
    "integral",
    "luv",
    "multiply",
    "pyr_down",
    "reduce",
    "resize",
    "set_threads",
    "track_points",
    "transpose",
    "watch",
]

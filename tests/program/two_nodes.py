"""Runs tripod-ray on a Ray cluster of two nodes, and kills one while it works. For a network namespace of its own.

usage: two_nodes.py PIPE VIDEO ARGUMENT...

PIPE is one of the recordings. Its first reader is killed with its node, and its second is given VIDEO.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from ray.cluster_utils import Cluster

pipe, video, *arguments = sys.argv[1:]
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
small = {"object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False, **small})
# The first recording goes to the GPU, which only this node has.
worker = cluster.add_node(num_cpus=1, num_gpus=1, **small)
command = [sys.executable, "-m", "tripod._cluster", "--address", cluster.address, pipe, *arguments]
with subprocess.Popen(command) as driver:
    with Path(pipe).open("wb", buffering=0) as first_attempt:
        cluster.remove_node(worker, allow_graceful=False)
        with suppress(BrokenPipeError):
            while True:
                time.sleep(0.05)
                first_attempt.write(b"\0")
    Path(pipe).write_bytes(Path(video).read_bytes())
cluster.shutdown()
sys.exit(driver.returncode)

"""Any number of RTSP cameras on loopback, which play films in a loop and in real time.

A camera's URL is /FILM/DELAY. All have run since `began`, each with its delay in seconds, so the time at which a frame
is sent is known.
"""

import itertools
import re
import select
import socket
import socketserver
import struct
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import numpy as np

PAYLOAD, DELIMITER, CLOCK_RATE = 1400, 9, 90_000
DESCRIPTION = "v=0\r\ns=bench\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"


def fragments(unit: bytes) -> list[bytes]:
    """As RFC 6184's FU-A."""
    if len(unit) <= PAYLOAD:
        return [unit]
    starts = range(1, len(unit), PAYLOAD)
    marks = [unit[0] & 31 | (at == starts[0]) << 7 | (at == starts[-1]) << 6 for at in starts]
    return [
        bytes([unit[0] & 0xE0 | 28, mark]) + unit[at : at + PAYLOAD] for at, mark in zip(starts, marks, strict=True)
    ]


class Film:
    """Raw H.264 with delimiters. Each frame's packets are made once, and only get their numbers and times later."""

    def __init__(self, coded: bytes, rate: int) -> None:
        self.rate = rate
        pictures: list[list[bytes]] = []
        for unit in coded.split(b"\0\0\1")[1:]:
            if unit[0] & 31 == DELIMITER:
                pictures.append([])
            else:
                pictures[-1] += fragments(unit.rstrip(b"\0"))
        self.frames = []
        for parts in pictures:
            packets = [
                struct.pack("!cBHBBHII", b"$", 0, 12 + len(part), 0x80, 96 | (part is parts[-1]) << 7, 0, 0, 1) + part
                for part in parts
            ]
            starts = np.cumsum([0, *map(len, packets[:-1])])
            self.frames.append((np.frombuffer(b"".join(packets), np.uint8), starts[:, None] + np.arange(6, 12)))

    def play(self, link: socket.socket, began: float) -> None:
        sent = 0
        for number in itertools.count(int((time.time() - began) * self.rate) + 1):
            if select.select([link], [], [], max(began + number / self.rate - time.time(), 0))[0] and not link.recv(
                999
            ):
                return
            template, places = self.frames[number % len(self.frames)]
            fields = np.empty(len(places), [("number", ">u2"), ("time", ">u4")])
            fields["number"] = (sent + np.arange(len(places))) % 2**16
            fields["time"] = number * CLOCK_RATE // self.rate % 2**32
            (packets := template.copy())[places] = fields.view(np.uint8).reshape(-1, 6)
            link.sendall(packets.data)
            sent += len(places)


@contextmanager
def cameras(films: Mapping[str, Film], began: float) -> Iterator[str]:
    """Gives the start of their URLs. `began` is a time.time()."""

    class Camera(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            while request := self.rfile.readline().decode().split():
                lines = "\n".join(iter(lambda: self.rfile.readline().decode().strip(), ""))
                kept = "".join(f"{line}\r\n" for line in re.findall(r"^(?:CSeq|Transport):.*", lines, re.MULTILINE))
                body = DESCRIPTION * (request[0] == "DESCRIBE")
                head = f"RTSP/1.0 200 OK\r\n{kept}Session: 1;timeout=86400\r\nContent-Length: {len(body)}\r\n\r\n"
                self.wfile.write((head + body).encode())
                if request[0] == "PLAY":
                    film, delay = request[1].split("/")[3:5]
                    with suppress(OSError):
                        films[film].play(self.connection, began + float(delay))
                    return

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads, request_queue_size = True, 256

    with Server(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"rtsp://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()

"""A web server and an RTSP camera on loopback, whose faults a test chooses."""

import base64
import hashlib
import itertools
import re
import select
import socket
import socketserver
import struct
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler


def certificate(folder, address, name="server"):
    """The files of one that signs itself, and of its key."""
    file, key = folder / f"{name}.pem", folder / f"{name}.key"
    request = ["req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    owner = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{address}"]
    subprocess.run(["openssl", *request, *owner, "-out", file, "-keyout", key], check=True, capture_output=True)
    return file, key


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    tls = None

    def finish_request(self, request, client_address):
        with suppress(OSError), self.tls.wrap_socket(request, server_side=True) if self.tls else request as link:
            super().finish_request(link, client_address)


@contextmanager
def serving(handler, tls=None):
    """Gives the host and the port."""
    with Server(("127.0.0.1", 0), handler) as server:
        server.tls = tls
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


class Page(BaseHTTPRequestHandler):
    def send(self, body=b"", status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def send_file(self, body):
        """As a server with ranges does. None is a 404."""
        if body is None:
            return self.send(status=404)
        first = int(re.search(r"\d+", self.headers.get("Range", "0"))[0])
        part = f"bytes {first}-{len(body) - 1}/{len(body)}"
        return self.send(body[first:], 206, Content_Range=part, Content_Length=len(body) - first)

    def do_CONNECT(self):
        self.answer()
        with socket.create_connection(("127.0.0.1", int(self.path.split(":")[1]))) as far:
            self.send()
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def do_GET(self):
        self.answer()

    def log_message(self, *_):
        pass


def web_server(answer):
    """`answer` gets each request as a Page."""
    return type("Handler", (Page,), {"answer": answer})


def rtsp_server(film, tcp="works", password=None, digest=None, began=None):
    """Plays raw H.264 with delimiters, as 10 frames a second but five times as fast. With `began`, a time.monotonic(),
    it plays as a camera does that has run since then.

    A wish for TCP "works", gets "udp", is met with "silence", or gets the status that `tcp` holds."""
    units = [unit.rstrip(b"\0") for unit in film.split(b"\0\0\1")[1:]]
    description = "v=0\r\ns=test\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"

    def hashed(*parts):
        return hashlib.new(digest.replace("-", ""), ":".join(parts).encode()).hexdigest()

    def is_admitted(method, url, given):
        if not digest:
            return not password or given == "Basic " + base64.b64encode(f"admin:{password}".encode()).decode()
        return hashed(hashed("admin", "door", password), "once", hashed(method, url)) in given

    def play(send, link):
        frame, first, numbers = -1, int(10 * (time.monotonic() - began)) + 1 if began else 0, itertools.count()
        for unit in itertools.cycle(units):
            frame += unit[0] & 31 == 9
            if frame < first:
                continue
            pause = max(began + frame / 10 - time.monotonic(), 0) if began else 0.02
            if unit[0] & 31 == 9 and select.select([link], [], [], pause)[0] and link.recv(4096)[:1] in (b"", b"T"):
                return
            send(struct.pack("!BBHII", 0x80, 96, next(numbers) % 65536, 9000 * (frame + 1), 1) + unit)

    class Handler(socketserver.StreamRequestHandler):
        send = None

        def reply(self, status, *lines, body=""):
            head = [f"RTSP/1.0 {status} -", f"CSeq: {self.headers['CSeq']}", f"Content-Length: {len(body)}", *lines]
            self.wfile.write(("\r\n".join(head) + "\r\n\r\n" + body).encode())

        def set_up(self, udp):
            wish = self.headers["Transport"]
            if "TCP" not in wish:
                port = int(re.search(r"client_port=(\d+)", wish)[1])
                self.send = lambda packet: udp.sendto(packet, ("127.0.0.1", port))
            elif tcp == "works":
                self.send = lambda packet: self.wfile.write(struct.pack("!cBH", b"$", 0, len(packet)) + packet)
            elif tcp == "udp":
                wish = "RTP/AVP;unicast;client_port=0-1"
            self.reply(tcp if "TCP" in wish and isinstance(tcp, int) else 200, f"Transport: {wish}", "Session: 7")

        def handle(self):
            with socket.socket(type=socket.SOCK_DGRAM) as udp:
                udp.bind(("127.0.0.1", 0))
                while request := self.rfile.readline().decode().split():
                    lines = iter(lambda: self.rfile.readline().decode().strip(), "")
                    self.headers = dict(line.split(": ", 1) for line in lines)
                    if not is_admitted(*request[:2], self.headers.get("Authorization", "")):
                        kind = f'Digest nonce="once", algorithm={digest},' if digest else "Basic"
                        self.reply(401, f'WWW-Authenticate: {kind} realm="door"')
                    elif request[0] == "SETUP":
                        self.set_up(udp)
                    else:
                        self.reply(200, body=description * (request[0] == "DESCRIBE"))
                    if request[0] == "PLAY" and self.send:
                        return play(self.send, self.connection)
            return None

    return Handler

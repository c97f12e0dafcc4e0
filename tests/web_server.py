"""A web server for the tests, which can ignore ranges and fail on demand."""

import contextlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        data, status, headers = site.files.get(unquote(self.path[1:])), 200, dict(site.headers)
        fault = site.fault(self)
        if data is None or isinstance(fault, int):
            data, status = b"", fault or 404
        elif site.has_ranges and "Range" in self.headers:
            first, last = map(int, self.headers["Range"][6:].split("-"))
            headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
            data, status = data[first : last + 1], 206
        data = data[: len(data) // 2] if fault == "short" and status == 206 else data
        headers |= {"Content-Length": len(data)} if site.has_length else {"Connection": "close"}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.close_connection |= fault == "cut"
            site.sent += len(data)
            self.wfile.write(data[: len(data) // 2] if fault == "cut" else data)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(certificate=None):
    """Serve `files` at `url`. `fault` gives a request None, a status, "short" or "cut"."""
    site = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    site.files, site.headers, site.sent, site.fault = {}, {}, 0, lambda request: None
    site.has_ranges = site.has_length = True
    site.handle_error = lambda *_: None
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        site.socket = context.wrap_socket(site.socket, server_side=True)
    site.url = f"http{'s' * bool(certificate)}://127.0.0.1:{site.server_port}"
    threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
    with site:
        yield site
        site.shutdown()

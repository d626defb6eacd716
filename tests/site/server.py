"""A static file server on the loopback interface."""

import contextlib
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class QuietHandler(SimpleHTTPRequestHandler):
    def log_request(self, *_):
        """Suppress the access log, which would obscure a failure. Errors are still logged."""


@contextlib.contextmanager
def serve_directory(directory):
    """Yield the directory's URL. It is a sub-path, as it is on GitHub Pages."""
    handler = functools.partial(QuietHandler, directory=directory.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{directory.name}/"
        finally:
            server.shutdown()

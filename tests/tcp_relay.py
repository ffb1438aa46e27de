"""A relay between two ports of 127.0.0.1, which stands for a router that a test can restart."""

import select
import socket
import threading
from contextlib import ExitStack, suppress


class Relay:
    """Passes each connection to `address` on to `target`, a Dask address on 127.0.0.1."""

    def __init__(self, target):
        self._target = "127.0.0.1", int(target.rpartition(":")[2])
        self._port = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        server = socket.create_server(("127.0.0.1", self._port))
        self._port = server.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{self._port}"
        self._is_on = True
        self._thread = threading.Thread(target=self._serve, args=(server,), daemon=True)
        self._thread.start()

    def stop(self):
        """Closes every connection, and refuses new ones until it is started again."""
        self._is_on = False
        self._thread.join()

    def _serve(self, server):
        peers = {}
        with server, ExitStack() as sockets:
            while self._is_on:
                for ready in select.select([server, *peers], [], [], 0.02)[0]:
                    if ready is server:
                        near = sockets.enter_context(server.accept()[0])
                        far = sockets.enter_context(socket.create_connection(self._target))
                        peers |= {near: far, far: near}
                    elif ready in peers and not _pass_on(ready, peers[ready]):
                        for end in (peers[ready], ready):
                            del peers[end]
                            end.close()


def _pass_on(source, target):
    """Returns whether the connection is still open."""
    with suppress(ConnectionError):
        if data := source.recv(1 << 16):
            target.sendall(data)
            return True
    return False

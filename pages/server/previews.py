"""A websocket that answers a drag with pictures, which a rerun of the page is too slow for.

The browser's first message is its tab's token. Each later one is a request, and replaces any that
has not been started; the empty one withdraws them. A reply is the request, then the picture.
"""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

from cachetools import LRUCache
from starlette.websockets import WebSocket, WebSocketDisconnect

from logitlab.core import InputError
from logitlab.core.ranges import screen_text
from logitlab.core.training.stepping import Position
from logitlab.pages.player.packing import pack, with_header
from logitlab.pages.state.context import resolve
from logitlab.pages.state.link import Link
from logitlab.pages.state.progress import Progress
from logitlab.pages.state.tables import Tables
from logitlab.pages.views import Action, packed_preview, view_of

from . import scheduler, sessions

MAX_THREADS = 256  # they mostly wait for their turn
MAX_SHARED_BYTES = 24 * 2**20
# Work is finished in spite of a newer request for this long, or a quick drag would show nothing.
PATIENCE_SECONDS = 0.25

# The replies about built-in data, by request.
_shared: LRUCache[str, bytes] = LRUCache(MAX_SHARED_BYTES, getsizeof=len)


class _Superseded(Exception):
    pass


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MAX_THREADS, "preview")


class _Connection:
    def __init__(self, socket: WebSocket, token: str) -> None:
        self.socket, self.token = socket, token
        self.wanted, self.has_request = "", asyncio.Event()

    async def listen(self) -> None:
        while True:
            self.wanted = await self.socket.receive_text()
            if reply := _shared.get(self.wanted):
                self.wanted = ""
                await self.socket.send_bytes(reply)
            else:
                self.has_request.set()

    async def answer(self) -> None:
        while await self.has_request.wait():
            self.has_request.clear()
            if not (request := self.wanted):
                continue
            try:
                loop = asyncio.get_running_loop()
                reply, is_public = await loop.run_in_executor(_threads(), self._reply, request)
            except _Superseded:
                continue
            if is_public and len(reply) < MAX_SHARED_BYTES / 16:
                _shared[request] = reply
            await self.socket.send_bytes(reply)

    def _reply(self, request: str) -> tuple[bytes, bool]:
        """With whether it owes nothing to a table of the user's own."""
        began = time.monotonic()

        def report(what: str, share: float = 0.0, at_once: bool = False) -> None:
            scheduler.give_way()
            if self.wanted != request and time.monotonic() > began + PATIENCE_SECONDS:
                raise _Superseded

        store = sessions.store()
        tables = Tables(
            sessions.shared_cache(),
            store.find(self.token) or store.new_tab(),
            Progress(report, scheduler.waiting),
            sessions.served_tables(),
        )
        with scheduler.turn():
            try:
                address, step, action = json.loads(request)
                context = resolve(Link.parse(address), tables, must_train=False)
                steps = [Position(*map(int, step))]
                picture = packed_preview(context, view_of(context), Action(**action), steps)
                return with_header(request, picture), context.own is None
            except (InputError, MemoryError) as error:
                return with_header(request, pack({"problem": screen_text(error)})), False


async def serve_previews(socket: WebSocket) -> None:
    origin = socket.headers.get("origin")
    if origin and urlsplit(origin).netloc != socket.headers.get("host"):
        return await socket.close()
    await socket.accept()
    with suppress(WebSocketDisconnect):
        connection = _Connection(socket, await socket.receive_text())
        tasks = [asyncio.create_task(job()) for job in (connection.listen, connection.answer)]
        try:
            await asyncio.gather(*tasks)
        finally:
            connection.wanted = ""
            for task in tasks:
                task.cancel()
    return None

"""What happens when the server starts and stops. Importing the app does none of it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from . import process, scheduler, sessions, uploads


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    process.configure()
    uploads.configure()
    scheduler.start()
    expiry = asyncio.create_task(sessions.expire_for_ever())
    try:
        yield
    finally:
        expiry.cancel()

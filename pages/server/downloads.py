"""Has a download that fails say why. Streamlit has one message for every failure."""

import asyncio
import logging

from streamlit import runtime
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.proto.ForwardMsg_pb2 import BackendOperationResponse
from streamlit.runtime.backend_operation_handler import DeferredFileHandler

from logitlab.core import InputError
from logitlab.core.ranges import screen_text


def configure() -> None:
    DeferredFileHandler.handle = _make_file  # type: ignore[method-assign]


async def _make_file(
    self: DeferredFileHandler, request: BackendOperationRequest, session_id: str
) -> BackendOperationResponse:
    make = runtime.get_instance().media_file_mgr.execute_deferred
    response = BackendOperationResponse(request_id=request.request_id)
    try:
        response.deferred_file.url = await asyncio.to_thread(make, request.deferred_file.file_id)
    except Exception as error:
        cause = error if isinstance(error, MemoryError) else error.__cause__
        if isinstance(cause, InputError | MemoryError):
            response.error_msg = screen_text(cause)
        else:
            logging.getLogger(__name__).exception("A download failed.")
            response.error_msg = "The file could not be made."
    return response

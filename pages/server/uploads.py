"""Keeps Streamlit from writing an upload to disk, and from holding a copy of it."""

from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from logitlab.core.limits import limits
from logitlab.pages.state.files import File


def configure() -> None:
    """The smaller of Streamlit's limit, if it was set, and ours applies."""
    megabytes = limits().file_mb
    if config.is_manually_set("server.maxUploadSize"):
        megabytes = min(megabytes, config.get_option("server.maxUploadSize"))
    config.set_option("server.maxUploadSize", megabytes)
    # Past this size Starlette would move an arriving file to disk. Streamlit refuses it earlier.
    MultiPartParser.spool_max_size = (megabytes + 2) * 2**20


def claim(value: object) -> File | None:
    """Takes the file out of an uploader's value."""
    # A quick click sends the uploader's state again, and then its file is already claimed.
    if not isinstance(value, UploadedFile):
        return None
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, value.file_id)  # type: ignore[attr-defined]
    content = value.getvalue()
    value.truncate(0)  # the widget's value lingers until a rerun has ended
    return File.of(value.name, content)

"""Keeps Streamlit from holding a copy of an upload."""

from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from logitlab.pages.state.files import File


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

import threading

from streamlit.proto.WidgetStates_pb2 import WidgetState, WidgetStates
from streamlit.runtime.state.safe_session_state import SafeSessionState
from streamlit.runtime.state.session_state import SessionState

from logitlab.pages.server import widget_states


def test_a_rerun_that_is_superseded_as_it_starts_leaves_the_later_value():
    widget_states.configure()
    state = SessionState()

    def start(value, check_if_superseded):
        sent = WidgetStates(widgets=[WidgetState(id="box", string_value=value)])
        SafeSessionState(state, check_if_superseded).on_script_will_rerun(sent)

    later = threading.Thread(target=start, args=("later", lambda: None))

    def be_overtaken():
        later.start()
        later.join(0.2)

    start("earlier", be_overtaken)
    later.join()
    assert state.get_widget_states()[0].string_value == "later"

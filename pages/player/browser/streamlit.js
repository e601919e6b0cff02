// What the app relies on in Streamlit's own page. tests/browser/test_history.py and
// test_keeping_work.py fail if an upgrade changes any of it.

const STREAMLIT_PARAMS = ["embed", "embed_options"];

/** Streamlit would write its own idea of the address. Returns the one writer. */
export function takeOverHistory(onTraversal) {
  history.pushState = history.replaceState = () => {};
  addEventListener("popstate", (event) => {
    event.stopImmediatePropagation();
    onTraversal();
  }, { capture: true });
  return (address, isNewEntry) => {
    const url = new URL(address, location.href);
    for (const [word, value] of new URLSearchParams(location.search)) {
      if (STREAMLIT_PARAMS.includes(word)) url.searchParams.append(word, value);
    }
    const isSame = url.href === location.href;
    if (isSame && history.state?.written) return; // writing could cancel a Back that is under way
    History.prototype[isNewEntry && !isSame ? "pushState" : "replaceState"].call(history, { written: true }, "", url);
  };
}

const app = () => document.querySelector("[data-testid=stApp]");

export const isConnected = () => app().dataset.testConnectionState === "CONNECTED";

export const isIdle = () => app().dataset.testScriptState === "notRunning";

/** Streamlit reconnects by itself, but a restarted server hears nothing until the next click. */
export function onReconnect(listener) {
  new MutationObserver(() => isConnected() && listener())
    .observe(app(), { attributeFilter: ["data-test-connection-state"] });
}

/** The `key` of the widget that an element is part of. */
export function widgetKey(element) {
  return element.closest('[class*="st-key-"]')?.className.match(/st-key-(\S+)/)[1];
}

/** Streamlit names a control by its label's Markdown, in which users' text has backslashes. */
export function unescapeLabels() {
  const rename = () => {
    for (const control of document.querySelectorAll('[data-testid=stElementContainer] input[aria-label*="\\\\"]')) {
      const label = control.closest("[data-testid=stElementContainer]").querySelector("[data-testid=stWidgetLabel] p");
      if (label && control.ariaLabel !== label.textContent) control.ariaLabel = label.textContent;
    }
  };
  new MutationObserver((changes) => changes.some(({ target }) => !target.closest(".logitlab-player")) && rename())
    .observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-label"] });
  rename();
}

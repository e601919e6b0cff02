// What the page's links and number menus do beyond what Streamlit gives them.

import { channel } from "./channel.js";
import { widgetKey } from "./streamlit.js";

export function followControls() {
  const early = { capture: true };
  addEventListener("pointerdown", () => channel.flush(), early);

  addEventListener("click", (event) => {
    const page = event.target.closest?.("a[data-page]")?.dataset.page;
    if (!page || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    channel.send({ type: "page", page });
  });

  // A choice too long for its box shows whole under the pointer.
  addEventListener("pointerover", ({ target }) => {
    if (target.role === "combobox") target.title = target.scrollWidth > target.clientWidth ? target.value : "";
  }, early);

  // A select box forgets what was typed in it unless Enter is pressed.
  let typed = null;
  addEventListener("input", ({ target }) => {
    const key = target.role === "combobox" && widgetKey(target);
    typed = key && key.startsWith("number-") ? { key, text: target.value } : null;
  }, early);
  addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && (typed = null), early);
  addEventListener("pointerdown", ({ target }) => target.closest?.("[role=option]") && (typed = null), early);
  addEventListener("focusout", ({ isTrusted }) => {
    if (!isTrusted) return; // the box makes one up when it highlights an option
    if (typed?.text.trim()) channel.send({ type: "typed", ...typed });
    typed = null;
  }, early);
}

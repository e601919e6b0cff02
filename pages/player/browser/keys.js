// Decides whether a key is a shortcut, or belongs to the control that has the focus.

const TEXT_BOX = "textarea, [contenteditable], input:not([type=range], [type=checkbox], [type=radio], [type=file])";
const CONTROL = "a, button, summary, select, input, [role=slider], [role=tab], [role=radio]";
const OWNS_KEYS = "[role=dialog], [role=listbox], [role=grid], [role=combobox][aria-expanded=true], canvas";

// A click leaves the focus on a control that the user has finished with; Tab chooses one.
let isFocusChosen = false;
let isTextEntered = false;
addEventListener("pointerdown", () => (isFocusChosen = isTextEntered = false), { capture: true });
addEventListener("input", () => (isTextEntered = false), { capture: true });
addEventListener("keydown", ({ key }) => {
  if (key === "Tab") [isFocusChosen, isTextEntered] = [true, false];
  if (key === "Enter") isTextEntered = true;
}, { capture: true });

function isShortcut(event, alsoOn) {
  const [target] = event.composedPath();
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  if (!target.closest || alsoOn(target)) return true;
  if (target.closest(OWNS_KEYS) || target.matches("textarea")) return false;
  if (event.key.startsWith("Page")) return true;
  if (target.type === "range" && event.key.startsWith("Arrow")) return false;
  if (target.matches(".logitlab-words input")) return false; // a wrong answer is edited after Enter
  // A letter typed in a select box opens it.
  if (target.role === "combobox") return !isFocusChosen && !/^\S$/.test(event.key);
  if (target.matches(TEXT_BOX)) return isTextEntered && !/^\S$/.test(event.key);
  const usesKey = target.matches("a, button:not([role]), summary") ? event.key === " " : target.matches(CONTROL);
  return !(isFocusChosen && usesKey);
}

/** `press(key)` returns whether it used the key, which then reaches no control. */
export function onShortcut(press, signal, alsoOn = () => false) {
  let used = null;
  const keep = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("keydown", (event) => {
    used = isShortcut(event, alsoOn) && press(event.key) ? event.key : null;
    if (used) keep(event);
  }, { capture: true, signal });
  // Buttons and switches act when Space is let go.
  addEventListener("keyup", (event) => event.key === used && keep(event), { capture: true, signal });
}

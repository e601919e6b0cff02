// Small pieces of the page.
import { keySample } from "./marks.js";
import { svgElement } from "./surfaces.js";
import { at } from "./unpack.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Next step": "M6 6v12l9-6zM16 6h2.2v12H16z",
  "Previous step": "M18 6v12l-9-6zM5.8 6H8v12H5.8z",
  Reset: "M12 5V1.5L7 6l5 4.5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  Enlarge: "M4 4h7v2H6v5H4zM20 20h-7v-2h5v-5h2z",
  Shrink: "M11 11H4V9h5V4h2zM13 13h7v2h-5v5h-2z",
};

export function element(tag, className, parent, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  if (className) made.className = className;
  parent?.append(made);
  return made;
}

export function setIcon(button, name, label = name) {
  if (button.ariaLabel === label) return;
  button.ariaLabel = button.title = label;
  const icon = svgElement("svg", { viewBox: "0 0 24 24", "aria-hidden": true });
  svgElement("path", { d: ICONS[name] }, icon);
  button.replaceChildren(icon);
}

export function iconButton(name, parent, onclick, label = name) {
  const button = element("button", "icon", parent, { type: "button", onclick });
  setIcon(button, name, label);
  return button;
}

/** Writes only what changed: touching the page costs a layout. */
export function write(target, property, value) {
  if (target[property] === value) return;
  if (property === "textContent" && value && target.firstChild?.nodeValue) target.firstChild.nodeValue = value; // see `patch`
  else target[property] = value;
}

const patched = new WeakMap(); // the HTML that each target was last given

/**
 * Like writing `innerHTML`, but it keeps the nodes that it can. Adding a node has the browser
 * match the page's `:has` rules again, which takes longer than drawing a frame.
 */
export function patch(target, html) {
  if (patched.get(target) === html) return;
  patched.set(target, html);
  match(target, element("template", "", null, { innerHTML: html }).content);
}

function match(target, model) {
  const [olds, news] = [[...target.childNodes], [...model.childNodes]];
  if (olds.length !== news.length || olds.some((old, index) => old.nodeName !== news[index].nodeName)) {
    target.replaceChildren(...news);
    return;
  }
  olds.forEach((old, index) => {
    const wanted = news[index];
    if (old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    if (!old.attributes) return;
    for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
    for (const name of wanted.getAttributeNames()) {
      if (old.getAttribute(name) !== wanted.getAttribute(name)) old.setAttribute(name, wanted.getAttribute(name));
    }
    match(old, wanted);
  });
}

/** Fills `target` with a legend, and returns what brings its labels up to date. */
export function legend(target, keys, look) {
  const fill = (all) => {
    target.replaceChildren();
    let entry;
    return all.map((key, index) => {
      // A sample without a label shares the next one's, and stays on its line.
      if (all[index - 1]?.label !== "") entry = element("span", "key", target);
      entry.append(keySample(key, look));
      return element("span", "", entry);
    });
  };
  let labels = fill(keys);
  return (current, frame) => {
    if (current.length !== labels.length) labels = fill(current);
    current.forEach((key, index) => write(labels[index], "textContent", at(key.label, frame)));
  };
}

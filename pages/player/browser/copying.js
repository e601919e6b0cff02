// Copies part of the page into plain SVG: boxes, borders and words, each where the browser put it.
// Slide and drawing programs cannot show HTML inside an SVG.
import { svgElement, svgSurface } from "./surfaces.js";

const BASELINE = 0.73; // of a line's height
const portableColors = new Map();

/** `special` maps an element to what draws it instead. All places are the window's. */
export function copyElement(node, parent, special) {
  const style = getComputedStyle(node);
  if (style.display === "none" || style.visibility === "hidden") return;
  const box = boxOf(node);
  if (special.has(node)) return special.get(node)(svgElement("svg", box, parent));
  if (node instanceof SVGElement) {
    const viewBox = node.getAttribute("viewBox") ?? `0 0 ${box.width} ${box.height}`;
    const copy = svgElement("svg", { ...box, viewBox, color: portable(style.color) }, parent);
    return copy.append(...node.cloneNode(true).childNodes);
  }
  if (style.opacity !== "1") parent = svgElement("g", { opacity: style.opacity }, parent);
  copyBox(style, box, parent);
  if (style.overflow !== "visible") parent = clippedTo(box, parent);
  for (const child of node.childNodes) {
    if (child instanceof Element) copyElement(child, parent, special);
    else if (child instanceof Text) copyWords(child, style, parent);
  }
}

export function boxOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x, y, width, height };
}

export function clippedTo({ x, y, width, height }, parent) {
  return svgElement("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, parent);
}

function copyBox(style, box, parent) {
  const { x, y, width, height } = box;
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
  const fill = portable(style.backgroundColor);
  if (fill !== "none") svgElement("rect", { ...box, rx, fill }, parent);
  const sides = {
    Top: `M${x} ${y}h${width}`, Bottom: `M${x} ${y + height}h${width}`,
    Left: `M${x} ${y}v${height}`, Right: `M${x + width} ${y}v${height}`,
  };
  for (const [side, d] of Object.entries(sides)) {
    const thickness = parseFloat(style[`border${side}Width`]);
    if (thickness) svgElement("path", { d, stroke: portable(style[`border${side}Color`]), "stroke-width": thickness }, parent);
  }
}

/** Word by word, so that wrapped lines stay wrapped. */
function copyWords(node, style, parent) {
  const surface = svgSurface(parent);
  const look = { color: portable(style.color), size: style.fontSize, weight: style.fontWeight, font: style.fontFamily };
  const isUpright = style.writingMode.startsWith("horizontal");
  const range = new Range();
  for (const word of node.data.matchAll(/[^\s-]+-?|-/g)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const { x, y, width, height } = boxOf(range);
    if (!width) continue;
    const start = isUpright ? [x, y + BASELINE * height] : [x + BASELINE * width, y + height];
    const text = surface.text(word[0], ...start, look);
    if (!isUpright) text.setAttribute("transform", `rotate(-90 ${start.join(" ")})`);
    text.setAttribute("font-style", style.fontStyle);
    text.setAttribute("textLength", isUpright ? width : height);
    text.setAttribute("lengthAdjust", "spacingAndGlyphs");
  }
}

/** A mixed colour computes to a notation that only browsers read. */
function portable(color) {
  if (!portableColors.has(color)) {
    const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    context.fillStyle = color;
    context.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
    const channels = `${red}, ${green}, ${blue}`;
    portableColors.set(color, alpha === 255 ? `rgb(${channels})` : alpha ? `rgba(${channels}, ${alpha / 255})` : "none");
  }
  return portableColors.get(color);
}

// Saves a chart as it looks: heading, shading, Plotly's figure and the marks, in one file.
import { element } from "./dom.js";
import { drawMarks } from "./marks.js";
import { svgElement, svgSurface } from "./surfaces.js";

const PNG_ZOOM = 2;
const BORDER = 12;

export async function savePicture(view, format) {
  const { width, height } = view.root.getBoundingClientRect();
  const [fullWidth, fullHeight] = [width, height].map((side) => Math.round(side + 2 * BORDER));
  const svg = svgElement("svg", { width: fullWidth, height: fullHeight });
  svgElement("rect", { width: "100%", height: "100%", fill: view.look.colors.paper }, svg);
  const origin = view.root.getBoundingClientRect();
  const placeOf = ({ left, top, width, height }) =>
    ({ x: left - origin.left + BORDER, y: top - origin.top + BORDER, width, height });
  copyHeading(view, svg, placeOf);
  svgElement("style", {}, svg).textContent = await embeddedFont(view.look.font);

  const viewport = svgElement("svg", placeOf(view.viewport.getBoundingClientRect()), svg);
  const { left, top, ...size } = view.scene.box;
  const clipped = () => svgElement("svg", {
    x: left, y: top, ...size, viewBox: `${left} ${top} ${size.width} ${size.height}`,
  }, viewport);
  if (!view.groundFrame.hidden) {
    const ground = placeOf(view.ground.getBoundingClientRect());
    const corner = placeOf(view.viewport.getBoundingClientRect());
    const fill = getComputedStyle(view.groundFrame).backgroundColor;
    svgElement("rect", { x: left, y: top, ...size, fill }, viewport);
    svgElement("image", {
      ...ground, x: ground.x - corner.x, y: ground.y - corner.y,
      href: view.ground.toDataURL(), preserveAspectRatio: "none",
    }, clipped());
  }
  const plot = await view.plotly.toImage(view.plot, { format: "svg", imageDataOnly: true, width: null, height: null });
  viewport.append(new DOMParser().parseFromString(plot, "image/svg+xml").documentElement);
  drawMarks(svgSurface(clipped()), view.marks, view.scene);

  let file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  if (format === "png") file = await toPng(file, fullWidth, fullHeight);
  const href = URL.createObjectURL(file);
  element("a", "", null, { href, download: `${view.panel.name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** A picture cannot fetch the page's font, so it has to carry it. */
async function embeddedFont(families) {
  const face = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).find((rule) =>
    rule instanceof CSSFontFaceRule && families.startsWith(rule.style.fontFamily) &&
    rule.style.fontStyle !== "italic");
  if (!face) return "";
  const [source, address] = face.cssText.match(/url\("(.*?)"\)/);
  const response = await fetch(new URL(address, face.parentStyleSheet.href ?? location.href));
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((done) => (reader.onload = done));
  return face.cssText.replace(source, `url("${reader.result}")`);
}

/** Word by word, each where the browser put it, so that wrapped lines stay wrapped. */
function copyHeading(view, svg, placeOf) {
  const surface = svgSurface(svg);
  for (const part of view.root.querySelectorAll("h2, .caption")) {
    for (const sample of part.querySelectorAll("svg")) {
      const copy = svgElement("svg", placeOf(sample.getBoundingClientRect()), svg);
      copy.append(...sample.cloneNode(true).childNodes);
    }
    const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { color, fontSize, fontWeight } = getComputedStyle(texts.currentNode.parentElement);
      const style = { color, size: fontSize, weight: fontWeight, font: view.look.font };
      for (const word of texts.currentNode.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        const { x, y, width, height } = placeOf(range.getBoundingClientRect());
        const text = surface.text(word[0], x, y + 0.73 * height, style);
        text.setAttribute("textLength", width);
        text.setAttribute("lengthAdjust", "spacingAndGlyphs");
      }
    }
  }
}

async function toPng(svgFile, width, height) {
  const image = element("img", "", null, { src: URL.createObjectURL(svgFile) });
  await image.decode();
  const canvas = element("canvas", "", null, { width: PNG_ZOOM * width, height: PNG_ZOOM * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

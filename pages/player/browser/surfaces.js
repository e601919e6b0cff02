// Two things to draw on, so that a saved picture is made by the same code as the one on screen.
// `shape(trace, style)` calls `trace` with a pen that has moveTo, lineTo, arc and closePath.
// `markers(outline, style)` returns what draws a marker at a place; `outline` has its name, its
// radius, and `trace(pen, x, y)`.

const MAX_SPRITES = 500;
const sprites = new Map();

/** A marker as a small picture: copying that is several times quicker than filling and stroking. */
function spriteOf({ name, radius, trace }, style, zoom) {
  const key = [name, radius, zoom, style.fill, style.stroke, style.width, style.opacity].join();
  if (!sprites.has(key)) {
    if (sprites.size >= MAX_SPRITES) sprites.clear();
    const side = 2 * Math.ceil(zoom * (1.5 * radius + style.width));
    const context = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d");
    context.setTransform(zoom, 0, 0, zoom, side / 2, side / 2);
    context.lineJoin = "round";
    canvasSurface(context).shape((pen) => trace(pen, 0, 0), style);
    sprites.set(key, context.canvas);
  }
  return sprites.get(key);
}

export function canvasSurface(context) {
  return {
    markers(outline, style) {
      const { a, d, e, f } = context.getTransform();
      const sprite = spriteOf(outline, style, devicePixelRatio);
      const { width: side } = sprite;
      context.globalAlpha = 1;
      // On whole pixels, where it stays sharp.
      return (x, y) => context.drawImage(sprite, (Math.round(a * x + e) - side / 2 - e) / a, (Math.round(d * y + f) - side / 2 - f) / d, side / a, side / d);
    },
    shape(trace, { stroke, fill, width = 1, dashes = [], opacity = 1 }) {
      context.beginPath();
      trace(context);
      context.globalAlpha = opacity;
      if (fill) {
        context.fillStyle = fill;
        context.fill();
      }
      if (stroke) {
        context.strokeStyle = stroke;
        context.lineWidth = width;
        context.setLineDash(dashes);
        context.stroke();
      }
    },
    text(words, x, y, { color, halo, anchor, size, font, weight = 600 }) {
      context.setLineDash([]);
      Object.assign(context, {
        font: `${weight} ${size}px ${font}`, textAlign: anchor === "middle" ? "center" : anchor,
        globalAlpha: 1, strokeStyle: halo, lineWidth: 3, fillStyle: color,
      });
      if (halo) context.strokeText(words, x, y);
      context.fillText(words, x, y);
    },
  };
}

export function svgElement(name, attributes, parent) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  parent?.append(element);
  return element;
}

export function svgSurface(parent) {
  return {
    markers({ trace }, style) {
      return (x, y) => this.shape((pen) => trace(pen, x, y), style);
    },
    shape(trace, { stroke, fill, width = 1, dashes = [], opacity = 1 }) {
      let d = "";
      const place = (x, y) => `${x.toFixed(2)} ${y.toFixed(2)}`;
      trace({
        moveTo: (x, y) => (d += `M${place(x, y)}`),
        lineTo: (x, y) => (d += `L${place(x, y)}`),
        arc: (x, y, r) => (d += `M${place(x + r, y)}a${r} ${r} 0 1 0 ${-2 * r} 0a${r} ${r} 0 1 0 ${2 * r} 0`),
        closePath: () => (d += "Z"),
      });
      svgElement("path", {
        d, opacity, fill: fill ?? "none", stroke: stroke ?? "none", "stroke-width": width,
        "stroke-dasharray": dashes.join(" ") || "none", "stroke-linejoin": "round",
      }, parent);
    },
    text(words, x, y, { color, halo = "none", anchor = "start", size, font, weight = 600 }) {
      const text = svgElement("text", {
        x, y, fill: color, stroke: halo, "stroke-width": 3, "paint-order": "stroke",
        "text-anchor": anchor, "font-size": size, "font-family": font, "font-weight": weight,
      }, parent);
      text.textContent = words;
      return text;
    },
  };
}

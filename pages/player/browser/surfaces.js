// Two things to draw on, so that a saved picture is made by the same code as the one on screen.
// `shape(trace, style)` calls `trace` with a pen that has moveTo, lineTo, arc and closePath.

export function canvasSurface(context) {
  return {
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

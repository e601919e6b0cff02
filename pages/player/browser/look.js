// Colours and sizes, and the Plotly layout that follows from them.
import { fitAxes } from "./fitting.js";

const LIGHT = {
  ink: "#1c2430", muted: "#586374", faint: "#e3e7ed", paper: "#ffffff", accent: "#5b46d6",
};
const DARK = {
  ink: "#eef1f6", muted: "#a6b0bf", faint: "#2b3340", paper: "#10141b", accent: "#a898ff",
};
export const BASE_SIZE = 14;
export const SMALLEST = 0.8; // of the usual size

/** Light text means a dark page, whichever way the theme was chosen. */
export function lookOf(host, large) {
  const [red, green, blue] = getComputedStyle(host).color.match(/[\d.]+/g).map(Number);
  const dark = red + green + blue > 384;
  const roomy = Math.min(innerWidth / 107, innerHeight / 58);
  const size = Math.round(Math.min(Math.max(roomy, BASE_SIZE) * (large ? 1.23 : 1), 34));
  // What fits a room of 1920 px is read from the back row at 18 px.
  const smallest = large ? Math.max(Math.round(roomy), 13) : SMALLEST * size;
  return { dark, large, size, smallest, colors: dark ? DARK : LIGHT, font: getComputedStyle(host).fontFamily };
}

export function paint(color, look) {
  return color[0] === "@" ? look.colors[color.slice(1)] : color;
}

export function channels(hex) {
  return [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
}

/** A copy of part of a figure with theme colours filled in and markers scaled to the text. */
function dressed(value, look, key = "") {
  if (typeof value === "string") return key.endsWith("color") ? paint(value, look) : value;
  if (typeof value === "number") return key === "size" ? (value * look.size) / BASE_SIZE : value;
  if (ArrayBuffer.isView(value)) {
    if (value.shape.length < 2) return value;
    const [rows, width] = value.shape;
    return Array.from({ length: rows }, (_, row) => value.subarray(row * width, (row + 1) * width));
  }
  if (Array.isArray(value)) return value.map((item) => dressed(item, look, key));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, dressed(v, look, k)]));
}

/** Whether its ticks read better as “70k” than as “7×10⁴”. */
function isInThousands({ type, range = [0] } = {}) {
  const reach = Math.max(...range.map(Math.abs));
  return type !== "log" && 1e3 < reach && reach < 1e12;
}

export function plotlyFigure(figure, look, width, height) {
  const { colors, size } = look;
  const { data, layout } = dressed(figure, look);
  const axisFor = (axis, length, room) => ({
    fixedrange: true, zeroline: false, gridcolor: colors.faint, linecolor: colors.faint,
    showline: true, ticks: "", exponentformat: isInThousands(axis) ? "B" : "power", minorloglabels: "none",
    nticks: Math.max(3, Math.min(9, Math.round(length / (room * size)))),
    tickfont: { color: colors.muted }, title: { standoff: 0.4 * size },
  });
  // Python gives margins in letter heights.
  const margins = Object.entries({ l: 4.1, r: 1.1, t: 0.4, b: 3.1, ...layout.margin });
  layout.margin = Object.fromEntries(margins.map(([side, letters]) => [side, letters * size]));
  layout.meta = { fullNames: fitAxes(layout, look, width, height) };
  layout.template = {
    layout: {
      font: { family: look.font, size, color: colors.ink },
      paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false, dragmode: false, hovermode: "closest",
      hoverlabel: { bgcolor: colors.paper, font: { color: colors.ink, size } },
      xaxis: axisFor(layout.xaxis, width, 4.2), yaxis: axisFor(layout.yaxis, height, 2.8),
    },
  };
  const config = { displayModeBar: false, showSendToCloud: false, typesetMath: false };
  return { data, layout: { ...layout, width, height }, config };
}

// Fits a figure's axis titles and category names to the room that it has on the screen.
import { escaped, NameSet, unescaped, wordsOf } from "./names.js";

const LINE_HEIGHT = 1.3; // Plotly's, in font sizes
const LONGEST_NAME = 22; // letter heights
const MAX_LINES = 3;
const NAMES_SHARE = 0.45; // of a chart's width or height, at most
const ruler = document.createElement("canvas").getContext("2d");

/** Returns what measures a text's width in that font. */
export function measurer(size, family, weight = 400) {
  return (text) => {
    ruler.font = `${weight} ${size}px ${family}`;
    return ruler.measureText(text).width;
  };
}

function wrap(text, room, widthOf) {
  const lines = [];
  for (const word of wordsOf(text)) {
    if (lines.length && widthOf((lines.at(-1) + word).trimEnd()) <= room) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.map((line) => line.trimEnd());
}

const fitsIn = (room, count, widthOf) => (text) => {
  const lines = wrap(text, room, widthOf);
  return lines.length <= count && lines.every((line) => widthOf(line) <= room);
};

/** Changes a layout whose margins are in pixels. Returns the full names by their short forms. */
export function fitAxes(layout, look, width, height) {
  const { xaxis = {}, yaxis = {}, margin } = layout;
  const titleOf = (axis) => unescaped(axis.title?.text ?? "");
  // Only the names of categories may push a margin.
  const levelsOf = (axis) => (axis.automargin && axis.ticktext ? axis.ticktext.map((text) => unescaped(String(text))) : []);
  const sets = [[titleOf(xaxis), titleOf(yaxis)], levelsOf(xaxis), levelsOf(yaxis)].map((names) => new NameSet(names));
  const [titles, across, up] = sets;
  const plotWidth = () => width - margin.l - margin.r;
  const plotHeight = () => height - margin.t - margin.b;

  const fit = (set, text, room, count, size) => {
    const widthOf = measurer(size, look.font);
    return wrap(set.shorten(text, fitsIn(room, count, widthOf)), room, widthOf);
  };
  const written = (lines) => lines.map(escaped).join("<br>");

  /** A long title shrinks a little, then takes a second line. Returns the depth that this adds. */
  const fitTitle = (axis, room) => {
    const text = titleOf(axis);
    if (!text) return 0;
    const size = Math.max(look.smallest, look.size * Math.min(1, (0.97 * room) / measurer(look.size, look.font)(text)));
    const lines = fit(titles, text, room, 2, size);
    axis.title = { ...axis.title, text: written(lines), font: { size } };
    return (lines.length - 1) * LINE_HEIGHT * size;
  };

  const pitchOf = ({ tickvals, range }, length) =>
    (length * (tickvals.length > 1 ? tickvals[1] - tickvals[0] : 1)) / (range ? Math.abs(range[1] - range[0]) : tickvals.length);
  const thin = (axis, stride) => {
    for (const key of ["tickvals", "ticktext"]) axis[key] = Array.from(axis[key]).filter((_, at) => at % stride === 0);
  };
  const setTicks = (axis, labels, size) =>
    Object.assign(axis, { automargin: false, ticktext: labels.map(written), tickfont: { ...axis.tickfont, size } });

  /** Names that stand out from the axis, one beside the other. Returns the longest's length. */
  const stack = (axis, set, length, room) => {
    const size = Math.max(look.smallest, Math.min(look.size, pitchOf(axis, length) / 1.15));
    thin(axis, Math.ceil((0.9 * size) / Math.max(pitchOf(axis, length), 1)));
    const count = Math.max(1, Math.min(MAX_LINES, Math.floor(pitchOf(axis, length) / (LINE_HEIGHT * size) - 0.1)));
    const labels = levelsOf(axis).map((text) => fit(set, text, room, count, size));
    setTicks(axis, labels, size);
    return Math.max(0, ...labels.flat().map(measurer(size, look.font)));
  };

  /** Names along the bottom stay level if they can be read whole. Returns their depth. */
  const lineUp = (axis) => {
    const [names, pitch] = [levelsOf(axis), pitchOf(axis, plotWidth())];
    axis.tickangle = 0;
    for (const size of [look.size, look.smallest]) {
      const [room, widthOf] = [pitch - 0.4 * size, measurer(size, look.font)];
      if (!names.every(fitsIn(room, MAX_LINES, widthOf))) continue;
      const labels = names.map((name) => wrap(name, room, widthOf));
      setTicks(axis, labels, size);
      return LINE_HEIGHT * size * Math.max(...labels.map((lines) => lines.length));
    }
    if (names.every((name) => /^\d{1,3}$/.test(name))) {
      thin(axis, Math.ceil((2 * look.size) / Math.max(pitch, 1)));
      return LINE_HEIGHT * look.size;
    }
    axis.tickangle = -90;
    return stack(axis, across, plotWidth(), 0.7 * NAMES_SHARE * height);
  };

  const beside = (axis) => (titleOf(axis) ? 2.3 : 0.6) * look.size + (axis.ticklabelstandoff ?? 0);
  const [hasRows, hasColumns] = [yaxis, xaxis].map((axis) => levelsOf(axis).length > 0);
  // Each margin depends on the other, so the rows first allow for a deep one below.
  const rowsLength = plotHeight() - (hasColumns && levelsOf(xaxis).some((name) => name.length > 3) ? 0.2 * height : 0);
  // A chart that scrolls sideways is wider than the window.
  const rowsRoom = Math.min(NAMES_SHARE * Math.min(width, innerWidth) - beside(yaxis), LONGEST_NAME * look.size);
  if (hasRows) margin.l = beside(yaxis) + stack(yaxis, up, rowsLength, rowsRoom);
  if (hasColumns) margin.b = beside(xaxis) + lineUp(xaxis);
  // Plotly would turn the five labels of a share on their side.
  if (xaxis.dtick === 0.25 && plotWidth() < 11 * look.size) xaxis.dtick = 0.5;
  const isWrapped = measurer(look.smallest, look.font)(titleOf(xaxis)) > plotWidth();
  margin.l += fitTitle(yaxis, plotHeight() + 2 * Math.min(margin.t, margin.b) - (isWrapped ? look.size : 0) - 4);
  margin.b += fitTitle(xaxis, plotWidth() + 2 * Math.min(margin.l, margin.r) - 4);
  return sets.flatMap((set) => [...set.fullNames]);
}

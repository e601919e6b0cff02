// Shading and contour lines over a grid whose corners are the chart's corners.
import { channels } from "./look.js";

const STRONGEST_SHADE = 0.42;
const TERRAIN_BANDS = 14;

/**
 * The one place where the browser turns coefficients into probabilities, for drawing.
 * Returns each class's scores and probabilities on the grid, rows from the bottom up.
 */
export function probabilityField({ across, up, level }, nodes) {
  const [width, a] = across.shape;
  const [height, b] = up.shape;
  const scores = [];
  if (nodes.length === a * b) scores.push(new Float32Array(width * height));
  const along = new Float64Array(a);
  for (let first = 0; first < nodes.length; first += a * b) {
    const grid = new Float32Array(width * height);
    for (let row = 0; row < height; row++) {
      along.fill(0);
      for (let i = 0; i < a; i++) {
        for (let j = 0; j < b; j++) along[i] += nodes[first + i * b + j] * up[row * b + j];
      }
      for (let column = 0; column < width; column++) {
        let score = 0;
        for (let i = 0; i < a; i++) score += along[i] * across[column * a + i];
        grid[row * width + column] = score;
      }
    }
    scores.push(grid);
  }
  const winner = new Uint8Array(width * height);
  const probability = new Float32Array(width * height);
  const classes = scores.length;
  for (let cell = 0; cell < winner.length; cell++) {
    let best = 0;
    for (let k = 1; k < classes; k++) if (scores[k][cell] > scores[best][cell]) best = k;
    const top = scores[best][cell];
    let total = 1;
    for (let k = 0; k < classes; k++) {
      const gap = scores[k][cell] - top;
      if (k !== best && gap > -12) total += Math.exp(gap);
    }
    winner[cell] = best;
    probability[cell] = 1 / total;
  }
  return { width, height, scores, winner, probability, level };
}

/** The likeliest class's colour, fading to nothing where the model is in doubt. */
export function shadeField(canvas, field, colors, hard) {
  const { width, height, winner, probability } = field;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const pixels = image.data;
  const palette = colors.map(channels);
  const doubt = 1 / Math.min(colors.length, 3);
  for (let cell = 0; cell < winner.length; cell++) {
    const sure = hard ? Number(probability[cell] > 0.5) : (probability[cell] - doubt) / (1 - doubt);
    const pixel = 4 * ((height - 1 - Math.floor(cell / width)) * width + (cell % width));
    const color = palette[winner[cell]];
    pixels[pixel] = color[0];
    pixels[pixel + 1] = color[1];
    pixels[pixel + 2] = color[2];
    pixels[pixel + 3] = 255 * STRONGEST_SHADE * sure;
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** Where the predicted class changes. Scores are taken as linear within a cell of the grid. */
export function traceFrontier(pen, field, box) {
  const { width, height, scores, winner, level } = field;
  if (scores.length === 2) return traceLevel(pen, scores[1], width, height, level, box);
  const between = (c, present) => {
    for (const [index, j] of present.entries()) {
      for (const k of present.slice(index + 1)) {
        const rivals = present.filter((m) => m !== j && m !== k);
        const lead = (m) => (cell) => scores[j][cell] - scores[m][cell];
        cutCell(pen, c, width, height, box, lead(k), rivals.map(lead));
      }
    }
  };
  for (let row = 0; row < height - 1; row++) {
    for (let c = row * width; c < (row + 1) * width - 1; c++) {
      const own = winner[c];
      if (own !== winner[c + 1] || own !== winner[c + width] || own !== winner[c + width + 1]) {
        between(c, [...new Set([own, winner[c + 1], winner[c + width], winner[c + width + 1]])]);
      }
    }
  }
}

function traceLevel(pen, grid, width, height, level, box) {
  const gap = (cell) => grid[cell] - level;
  for (let row = 0; row < height - 1; row++) {
    for (let c = row * width; c < (row + 1) * width - 1; c++) {
      const above = (grid[c] > level) + (grid[c + 1] > level) + (grid[c + width] > level) +
        (grid[c + width + 1] > level);
      if (above % 4) cutCell(pen, c, width, height, box, gap, []);
    }
  }
}

/** Draws where `gap` crosses zero in one cell, as far as every one of `bounds` stays positive. */
function cutCell(pen, first, width, height, box, gap, bounds) {
  const corners = [first, first + 1, first + width + 1, first + width];
  const x = (cell) => box.left + (box.width * (cell % width)) / (width - 1);
  const y = (cell) => box.top + box.height * (1 - Math.floor(cell / width) / (height - 1));
  const crossings = [];
  for (let side = 0; side < 4; side++) {
    const from = corners[side];
    const to = corners[(side + 1) % 4];
    if (gap(from) > 0 === gap(to) > 0) continue;
    const share = gap(from) / (gap(from) - gap(to));
    crossings.push([x, y, ...bounds].map((read) => read(from) + share * (read(to) - read(from))));
  }
  for (let pair = 0; pair < crossings.length; pair += 2) {
    const p = crossings[pair];
    const q = crossings[pair + 1];
    let [start, end] = [0, 1];
    for (let bound = 2; bound < p.length; bound++) {
      const zero = p[bound] / (p[bound] - q[bound]);
      if (p[bound] < 0) start = Math.max(start, q[bound] < 0 ? 1 : zero);
      else if (q[bound] < 0) end = Math.min(end, zero);
    }
    if (start >= end) continue;
    pen.moveTo(p[0] + start * (q[0] - p[0]), p[1] + start * (q[1] - p[1]));
    pen.lineTo(p[0] + end * (q[0] - p[0]), p[1] + end * (q[1] - p[1]));
  }
}

/** A contour map, drawn once at the chart's size: the deeper the colour, the lower the value. */
export function drawTerrain(canvas, heights, box, look) {
  const [rows, columns] = heights.shape;
  const [width, height] = [box.width, box.height].map((side) => Math.max(2, Math.round(side)));
  Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const [red, green, blue] = channels(look.colors.accent);
  const bands = Uint32Array.from({ length: TERRAIN_BANDS + 1 }, (_, band) => {
    const alpha = Math.round(8 + 135 * Math.max(1 - band / (TERRAIN_BANDS - 1), 0) ** 1.4);
    return (alpha << 24) | (blue << 16) | (green << 8) | red;
  });
  for (let y = 0; y < height; y++) {
    const v = (1 - (y + 0.5) / height) * (rows - 1);
    const rise = v % 1;
    for (let x = 0; x < width; x++) {
      const u = ((x + 0.5) / width) * (columns - 1);
      const c = (v | 0) * columns + (u | 0);
      const left = heights[c] + rise * (heights[c + columns] - heights[c]);
      const right = heights[c + 1] + rise * (heights[c + columns + 1] - heights[c + 1]);
      pixels[y * width + x] = bands[((left + (u - (u | 0)) * (right - left)) * TERRAIN_BANDS) | 0];
    }
  }
  const context = canvas.getContext("2d");
  context.putImageData(image, 0, 0);
  Object.assign(context, { strokeStyle: look.colors.paper, lineWidth: 1, globalAlpha: 0.7 });
  for (let band = 1; band < TERRAIN_BANDS; band++) {
    context.beginPath();
    traceLevel(context, heights, columns, rows, band / TERRAIN_BANDS, { left: 0, top: 0, width, height });
    context.stroke();
  }
}

// Saves the player's timeline as a GIF. The browser's own video encoders will not do: one needs
// https, and the other gives no MP4 in Firefox.
import { element } from "./dom.js";
import { pictureMaker, saveFile, toCanvas } from "./picture.js";
import { widgetKey } from "./streamlit.js";

const MAX_FRAMES = 50;
const LONGEST_SIDE = 1600; // pixels
const [PLAY_MS, SLOWEST_MS, END_MS] = [5000, 700, 2000]; // the run, one frame, the pause at the end
const UNCHANGED = 255; // the transparent colour, through which the frame before shows
const KEEP_FRAME = 1; // GIF's disposal method

/** Listens for the button of pages/widgets/saving.py. */
export function followAnimationButton() {
  addEventListener("click", ({ target }) => {
    const button = target.closest?.("button");
    const player = document.querySelector(".logitlab-player")?.player;
    if (button && widgetKey(button) === "button-save-animation" && player?.spec.timeline) saveAnimation(player);
  }, { capture: true });
}

async function saveAnimation(player) {
  const { transport, spec } = player;
  const dialog = element("dialog", "logitlab-progress", document.body, { role: "dialog", ariaLabel: "Animation" });
  dialog.style.cssText = player.root.style.cssText;
  Object.assign(dialog.style, { height: "", fontFamily: getComputedStyle(player.root).fontFamily });
  const message = element("p", "", dialog, { textContent: "Drawing the animation…" });
  const progress = element("progress", "", dialog, { value: 0, ariaLabel: "Frames drawn" });
  const button = element("button", "", dialog, { textContent: "Cancel", onclick: () => dialog.close() });
  dialog.onclose = () => dialog.remove();
  dialog.showModal();

  const { wanted, position, playing } = transport;
  transport.halt();
  try {
    const [encoder, draw] = await Promise.all([window.logitlab.gifEncoder(), pictureMaker(player)]);
    let size = null;
    const pixelsAt = async (step) => {
      if (!dialog.open || player.spec !== spec) throw new Error("The charts changed meanwhile.");
      transport.position = step;
      player.paint();
      const svg = draw();
      const zoom = LONGEST_SIDE / Math.max(svg.getAttribute("width"), svg.getAttribute("height"));
      const canvas = await toCanvas(svg, zoom, size);
      size = { width: canvas.width, height: canvas.height };
      return canvas.getContext("2d").getImageData(0, 0, size.width, size.height);
    };
    const steps = spread(spec.timeline.positions, MAX_FRAMES);
    saveFile(await encodeGif(encoder, steps, pixelsAt, (share) => (progress.value = share)), "logitlab-run.gif");
    dialog.close();
  } catch (error) {
    message.textContent = `The animation was not saved. ${error.message}`;
    button.textContent = "Close";
  } finally {
    if (player.spec === spec) {
      Object.assign(transport, { wanted, position });
      player.paint();
      if (playing) transport.run();
    }
  }
}

/** At most `count` items, evenly spaced, with the first and the last. */
function spread(items, count) {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))]);
}

/** One palette serves all frames, so nothing flickers and each holds only what has changed. */
async function encodeGif({ GIFEncoder, quantize, nearestColorIndex }, steps, pixelsAt, onProgress) {
  const samples = [];
  for (const step of spread(steps, 3)) samples.push((await pixelsAt(step)).data);
  const palette = quantize(new Uint8Array(await new Blob(samples).arrayBuffer()), UNCHANGED);
  const nearest = new Uint8Array(2 ** 24).fill(UNCHANGED); // by colour, filled in as they are met
  const gif = GIFEncoder();
  let shown = null;
  for (const [frame, step] of steps.entries()) {
    const { data, width, height } = await pixelsAt(step);
    shown ??= new Uint8Array(width * height).fill(UNCHANGED);
    const changes = shown.map((before, pixel) => {
      const at = 4 * pixel;
      const color = (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
      if (nearest[color] === UNCHANGED) nearest[color] = nearestColorIndex(palette, data.subarray(at, at + 3));
      shown[pixel] = nearest[color];
      return shown[pixel] === before ? UNCHANGED : shown[pixel];
    });
    gif.writeFrame(changes, width, height, {
      palette: frame ? null : Array.from({ length: 256 }, (_, index) => palette[index] ?? [0, 0, 0]),
      transparent: frame > 0, transparentIndex: UNCHANGED, dispose: KEEP_FRAME,
      delay: frame === steps.length - 1 ? END_MS : Math.min(PLAY_MS / steps.length, SLOWEST_MS),
    });
    onProgress((frame + 1) / steps.length);
  }
  gif.finish();
  return new Blob([gif.bytesView()], { type: "image/gif" });
}

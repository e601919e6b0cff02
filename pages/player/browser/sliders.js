// Sliders that choose the frame, with no word to the server until they are let go.
import { element } from "./dom.js";

export class Sliders {
  constructor(parent, player) {
    this.player = player;
    this.root = element("div", "sliders", parent);
    this.sliders = [];
  }

  /** `wanted` gives values by name; the others start where the spec says. */
  load(sliders, wanted) {
    const names = (list) => list.map((slider) => slider.name).join();
    if (names(sliders) !== names(this.sliders)) {
      this.root.replaceChildren();
      this.rows = sliders.map(() => this.makeRow());
    }
    this.sliders = sliders;
    sliders.forEach((slider, index) => {
      const { name, input, value } = this.rows[index];
      name.textContent = input.ariaLabel = slider.label;
      input.max = slider.values.length - 1;
      input.value = nearestIndex(slider.values, wanted[slider.name] ?? slider.start);
      value.style.minWidth = `${Math.max(...slider.labels.map((label) => label.length))}ch`;
    });
  }

  makeRow() {
    const row = element("div", "slider", this.root);
    const name = element("span", "", row);
    const input = element("input", "", row, { type: "range", min: 0 });
    input.oninput = () => {
      this.isHeld = true;
      this.player.paint();
    };
    input.onchange = () => {
      this.isHeld = false;
      this.player.server?.reportSliders();
    };
    return { name, input, value: element("b", "", row) };
  }

  turn(wanted) {
    this.sliders.forEach((slider, index) => {
      if (slider.name in wanted) this.rows[index].input.value = nearestIndex(slider.values, wanted[slider.name]);
    });
    this.player.paint();
  }

  get values() {
    const value = (slider, index) => [slider.name, slider.values[this.rows[index].input.value]];
    return Object.fromEntries(this.sliders.map(value));
  }

  /** Brings the labels up to date, and returns the frame that the sliders select. */
  select() {
    return this.sliders.reduce((frame, slider, index) => {
      const { input, value } = this.rows[index];
      value.textContent = input.ariaValueText = slider.labels[input.value];
      return frame * slider.values.length + Number(input.value);
    }, 0);
  }
}

export function nearestIndex(values, wanted) {
  const gaps = Array.from(values, (value) => Math.abs(value - wanted));
  return gaps.indexOf(Math.min(...gaps));
}

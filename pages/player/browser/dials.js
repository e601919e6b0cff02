// Sliders that choose the frame, with no word to the server until they are let go.
import { element } from "./dom.js";

export class Dials {
  constructor(parent, player) {
    this.player = player;
    this.root = element("div", "dials", parent);
    this.dials = [];
  }

  /** `wanted` gives values by name; the others start where the show says. */
  load(dials, wanted) {
    const names = (list) => list.map((dial) => dial.name).join();
    if (names(dials) !== names(this.dials)) {
      this.root.replaceChildren();
      this.rows = dials.map(() => this.makeRow());
    }
    this.dials = dials;
    dials.forEach((dial, index) => {
      const { name, slider, value } = this.rows[index];
      name.textContent = slider.ariaLabel = dial.label;
      slider.max = dial.values.length - 1;
      slider.value = nearestIndex(dial.values, wanted[dial.name] ?? dial.start);
      value.style.minWidth = `${Math.max(...dial.labels.map((label) => label.length))}ch`;
    });
  }

  makeRow() {
    const row = element("div", "dial", this.root);
    const name = element("span", "", row);
    const slider = element("input", "", row, { type: "range", min: 0 });
    slider.oninput = () => this.player.paint();
    slider.onchange = () => this.player.report();
    return { name, slider, value: element("b", "", row) };
  }

  turn(wanted) {
    this.dials.forEach((dial, index) => {
      if (dial.name in wanted) this.rows[index].slider.value = nearestIndex(dial.values, wanted[dial.name]);
    });
    this.player.paint();
  }

  get values() {
    const value = (dial, index) => [dial.name, dial.values[this.rows[index].slider.value]];
    return Object.fromEntries(this.dials.map(value));
  }

  /** Brings the labels up to date, and returns the frame that the dials select. */
  select() {
    return this.dials.reduce((frame, dial, index) => {
      const { slider, value } = this.rows[index];
      value.textContent = slider.ariaValueText = dial.labels[slider.value];
      return frame * dial.values.length + Number(slider.value);
    }, 0);
  }
}

function nearestIndex(values, wanted) {
  const gaps = Array.from(values, (value) => Math.abs(value - wanted));
  return gaps.indexOf(Math.min(...gaps));
}

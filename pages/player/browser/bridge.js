// Connects a player to its Streamlit component (pages/player/component.py).
import { Player } from "./player.js";
import { splitHeader, unpack } from "./unpack.js";

const QUIET_MS = 250; // a run of key presses is reported once

export class Bridge {
  constructor(host, plotly) {
    this.player = new Player(host, plotly, this);
    this.arrivals = Promise.resolve();
    this.actions = [];
  }

  receive(message, send) {
    this.send = send;
    this.arrivals = this.arrivals.then(() => this.open(message)).catch(console.error);
  }

  async open(message) {
    const [header, body] = splitHeader(message);
    const { id, token, cue, large, sizes, done } = JSON.parse(header);
    this.actions = this.actions.filter(([time]) => time > done);
    const isNew = id !== this.id;
    if (isNew && !sizes[0]) return this.tell();
    let offset = 0;
    const [packedShow, ...others] = sizes.map((size) => body.subarray(offset, (offset += size)));
    const [spec, overlays, chunk] = await Promise.all([
      isNew ? unpack(packedShow) : this.player.spec,
      ...others.map((part) => (part.length ? unpack(part) : undefined)),
    ]);
    const { player } = this;
    if (!player.root.isConnected) return;
    const isCued = token !== this.token;
    if (isCued) clearTimeout(this.timer);
    Object.assign(this, { id, token });
    if (isNew || isCued || large !== player.large) {
      this.asking = false;
      player.load(spec, { cue: isCued ? cue : null, overlays, large });
    } else if (!chunk) player.arrange(); // the theme may have changed
    if (chunk) {
      this.asking = false;
      player.transport.addChunk(chunk);
      player.paint();
    }
    if (player.transport.missing) this.report();
  }

  report() {
    const { transport } = this.player;
    clearTimeout(this.timer);
    if (transport.missing && !this.asking) this.tell();
    else this.timer = setTimeout(() => this.tell(), QUIET_MS);
  }

  /** Streamlit keeps only the last of two quick events, so an action is resent until it is done. */
  act(action) {
    clearTimeout(this.timer);
    this.actions.push([performance.timeOrigin + performance.now(), action]);
    this.tell();
  }

  tell() {
    const { transport, sliders } = this.player;
    const position = transport.timeline && !transport.playing ? transport.wanted : null;
    if (transport.timeline) keepStepInAddress(position);
    this.asking = transport.missing;
    this.send({
      has: this.id ?? null, token: this.token, position, actions: this.actions, sliders: sliders.values,
      needs: transport.missing, byUpdate: transport.unit.value === "update",
    });
  }

  remove() {
    clearTimeout(this.timer);
    this.player.remove();
  }
}

/** Python writes the same address next. Had it come first, each pause would be a page of history. */
function keepStepInAddress(position) {
  const [epoch, update] = position ?? [];
  const step = position ? `&step=${epoch}${update ? `&update=${update}` : ""}` : "";
  const rest = location.search.replace(/&(step|update)=\d+/g, "");
  if (rest) history.replaceState(history.state, "", location.pathname + rest + step);
}

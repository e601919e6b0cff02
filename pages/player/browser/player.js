// Shows one frame at a time of what Python made (pages/charts/spec.py). It only draws.
import { Dials } from "./dials.js";
import { element, legend, write } from "./dom.js";
import { lookOf } from "./look.js";
import { ChartView, TextView } from "./panels.js";
import { Transport } from "./transport.js";
import { at } from "./unpack.js";

const STACK_BELOW = 700; // pixels of width
const SHORTEST_ROW = 15; // letter heights
const BOTTOM_GAP = 10; // pixels
const TYPING = "input, select, textarea, [contenteditable], [role=slider], [role=tab], [role=radio], [role=grid], [role=listbox], [role=dialog], canvas";

export class Player {
  /** `server` has `report()` and `act(action)`; a saved page has none. */
  constructor(host, plotly, server = null) {
    Object.assign(this, { host, plotly, server, views: new Map(), isLive: Boolean(server) });
    this.root = element("div", "logitlab-player", host);
    this.root.player = this;
    this.root.classList.toggle("offline", !server);
    this.bar = element("div", "bar", this.root);
    this.transport = new Transport(this.bar, this);
    this.dials = new Dials(this.bar, this);
    this.stats = element("div", "stats", this.bar);
    const band = element("div", "band", this.root);
    this.headline = element("div", "headline", band);
    this.keys = element("div", "keys", band);
    this.grid = element("div", "grid", this.root);
    this.footer = element("div", "footer", this.root);

    this.root.onclick = ({ target }) => {
      const name = target.closest("[data-action]")?.dataset.action;
      if (name) this.act({ name });
    };
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.press(event), { signal });
    const rearrange = () => requestAnimationFrame(() => this.show && this.arrange());
    addEventListener("resize", rearrange, { signal });
    this.watcher = new ResizeObserver(rearrange);
    this.watcher.observe(this.grid);
    // What stands above the player may grow or shrink, and change the room left for it.
    this.watcher.observe(host.closest("[data-testid=stMainBlockContainer]") ?? document.body);
  }

  /** A cue says where to start; without one, the player keeps its place. */
  load(show, { cue = null, overlays = [], large = false } = {}) {
    Object.assign(this, { show, overlays, large, dressed: null });
    this.dials.load(show.dials, cue ? (cue.dials ?? {}) : this.dials.values);
    this.transport.load(show, cue);
    this.bar.hidden = !show.timeline && !show.dials.length && !show.stats_html;

    const wanted = new Map(show.panels.map((panel) => [`${panel.kind} ${panel.name}`, panel]));
    for (const [key, view] of this.views) if (!wanted.has(key)) view.remove();
    const viewFor = (key, { kind }) =>
      this.views.get(key) ?? new (kind === "Chart" ? ChartView : TextView)(this);
    this.views = new Map([...wanted].map(([key, panel]) => [key, viewFor(key, panel)]));
    const views = [...this.views.values()];
    if (!views.includes(this.enlarged)) this.enlarged = null;
    views.forEach((view, index) => {
      if (this.grid.children[index] !== view.root) this.grid.insertBefore(view.root, this.grid.children[index] ?? null);
    });
    this.arrange();
  }

  /** Fits the panels to the window. Plotly is called only for those that changed. */
  arrange() {
    if (!this.root.clientWidth) return;
    const look = lookOf(this.host, this.large);
    const stacked = this.root.clientWidth < STACK_BELOW;
    const dressed = [look.size, look.dark, stacked].join();
    if (dressed !== this.dressed) this.dress(look, stacked);
    this.dressed = dressed;

    const { show, enlarged } = this;
    const cells = show.panels.reduce((sum, { span }) => sum + span[0] * span[1], 0);
    const suited = show.columns ?? (cells === 4 ? 2 : Math.min(cells, 3));
    const columns = enlarged || stacked ? 1 : suited;
    const rows = stacked && !enlarged ? show.panels.length : Math.ceil(cells / suited);
    this.grid.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
    const fills = !stacked && !show.row_height;
    const rowHeight = fills ? SHORTEST_ROW : (show.row_height ?? 23);
    const least = (enlarged && !fills ? Math.min(rows * rowHeight, 40) : rows * rowHeight) * look.size;
    this.grid.style.minHeight = `${fills && this.large ? 0 : least}px`;
    let top = this.root.getBoundingClientRect().top;
    for (let node = this.root; node; node = node.parentElement) top += node.scrollTop;
    this.root.style.height = fills ? `${Math.floor(innerHeight - top - BOTTOM_GAP)}px` : "";

    const selected = this.writeFrame();
    for (const view of this.shownViews()) view.measure();
    for (const view of this.shownViews()) view.plotStill();
    this.drawFrame(...selected);
  }

  dress(look, stacked) {
    const { show, enlarged, root } = this;
    for (const [name, color] of Object.entries(look.colors)) root.style.setProperty(`--${name}`, color);
    root.style.fontSize = `${look.size}px`;
    root.style.colorScheme = look.dark ? "dark" : "light";
    root.classList.toggle("stacked", stacked);
    this.writeKeys = legend(this.keys, show.keys, look);
    [...this.views.values()].forEach((view, index) => {
      const panel = show.panels[index];
      const isLarge = view === enlarged;
      const size = Math.round(look.size * (isLarge && !stacked ? 1.2 : 1));
      view.load(panel, { ...look, size }, isLarge, this.overlays.find(({ name }) => name === panel.name));
      view.index = index;
      view.root.hidden = Boolean(enlarged) && !isLarge;
      view.root.style.gridArea = enlarged || stacked ? "" : `span ${panel.span[1]} / span ${panel.span[0]}`;
    });
  }

  shownViews() {
    return [...this.views.values()].filter((view) => !view.root.hidden);
  }

  paint() {
    this.drawFrame(...this.writeFrame());
  }

  writeFrame() {
    const [reel, frame] = this.show.timeline ? this.transport.select() : [this.show, this.dials.select()];
    write(this.stats, "innerHTML", at(reel.stats_html, frame));
    write(this.headline, "innerHTML", at(reel.headline_html, frame));
    write(this.footer, "innerHTML", at(reel.footer_html, frame));
    this.writeKeys(reel.keys, frame);
    for (const view of this.shownViews()) view.write(reel.panels[view.index], frame);
    return [reel, frame];
  }

  drawFrame(reel, frame) {
    for (const view of this.shownViews()) view.draw(reel.panels[view.index], frame);
    const [step, update] = this.show.timeline ? this.transport.position : [frame, 0];
    Object.assign(this.root.dataset, { step, update });
  }

  enlarge(view) {
    this.enlarged = this.enlarged === view ? null : view;
    this.dressed = null;
    this.arrange();
  }

  press(event) {
    const { target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || !this.show) return;
    if (event.key === "Escape" && this.enlarged) {
      event.preventDefault();
      return this.enlarge(this.enlarged);
    }
    const isOurs = target === this.transport.slider || !target.closest(TYPING);
    const elsewhere = target.closest("button, a, summary") && !this.root.contains(target);
    if (isOurs && !(elsewhere && event.key === " ") && this.transport.press(event)) event.preventDefault();
  }

  report() {
    this.server?.report();
  }

  act(action) {
    this.server?.act(action);
  }

  remove() {
    this.transport.halt();
    this.listening.abort();
    this.watcher.disconnect();
    for (const view of this.views.values()) view.remove();
    this.show = null;
    this.root.remove();
  }
}

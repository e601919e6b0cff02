// Sends the user's events to Python in order, and makes the changes to the address that Python
// asks for. pages/state/history.py is the other end.

import { isConnected, isIdle, onReconnect, takeOverHistory } from "./streamlit.js";
import { Token } from "./token.js";

const REPEAT_MS = 2000;

class Channel {
  constructor() {
    this.token = new Token();
    // Python has the first address from Streamlit, as the visit with no name.
    this.visit = { name: "" };
    this.events = [];
    this.early = []; // Python's messages before `connect`, which may come in any order
    this.lastEvent = this.lastChange = 0;
    this.writeAddress = takeOverHistory(() => this.startVisit());
    addEventListener("beforeunload", (event) => this.unsaved && event.preventDefault());
    onReconnect(() => this.startVisit(this.events.filter(({ type }) => type !== "action")));
  }

  connect({ data, setStateValue }) {
    const isFirst = !this.post;
    this.post = () => isConnected() && setStateValue("message", this.message());
    if (isFirst && (this.token.value || history.state?.written || data.needsVisit)) this.startVisit(this.events);
    else if (isFirst && this.events.length) this.post();
    for (const message of this.early.splice(0)) this.receive(message);
  }

  /** Has Python open the address as it is now. */
  startVisit(events = []) {
    this.heldBack = null;
    this.visit = {
      name: Math.random().toString(36).slice(2), token: this.token.value,
      address: location.pathname + location.search, written: Boolean(history.state?.written),
    };
    this.events = events.map((event, index) => ({ ...event, number: index + 1 }));
    [this.lastEvent, this.lastChange, this.history] = [events.length, 0, null];
    this.post?.();
    this.repeatIfLost();
  }

  /** Sends the message once more if the server comes to rest without having answered it. */
  repeatIfLost() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.history && !this.events.length) return;
      if (isIdle()) this.post?.();
      else this.repeatIfLost();
    }, REPEAT_MS);
  }

  /** Streamlit keeps only the last of two quick messages, so each has every event not yet done. */
  message() {
    return { visit: this.visit, events: this.events, lastChange: this.lastChange };
  }

  /** `post` is another way to send the message than by a rerun of the whole page. */
  send(event, post = this.post) {
    this.flush();
    this.events = [...this.events, { ...event, number: ++this.lastEvent }];
    post?.();
    this.repeatIfLost();
  }

  /** Sends what the player is holding back until a run of key presses ends. */
  flush() {
    const send = this.heldBack;
    this.heldBack = null;
    send?.();
  }

  receive(message) {
    // The first address must stay as it is until `connect` has looked at it.
    if (!this.post) return void this.early.push(message);
    const { history, visit, lastEvent, changes, token, unsaved } = message;
    // Another history means that the server has forgotten this tab's link.
    if (this.history && history !== this.history) return this.startVisit();
    if (visit !== this.visit.name) return;
    this.history = history;
    this.unsaved = unsaved ?? this.unsaved;
    if (token) this.token.value = token;
    this.events = this.events.filter(({ number }) => number > lastEvent);
    for (const [number, address, isNewEntry] of changes) {
      if (number <= this.lastChange) continue;
      this.lastChange = number;
      this.writeAddress(address, isNewEntry);
    }
  }
}

export const channel = new Channel();

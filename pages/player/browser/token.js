// The token by which this tab, and no other, finds its data on the server again after a reload.

const [TOKEN, IN_USE] = ["logitlab token", "logitlab token in use"];

/** A browser may refuse storage, as in a frame. A reload then asks for the file again. */
function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
}

export class Token {
  constructor() {
    const storage = (this.storage = tabStorage());
    // A duplicated tab starts with a copy of the storage, made while the original was open.
    if (storage[IN_USE] && !document.wasDiscarded) delete storage[TOKEN];
    storage[IN_USE] = "yes";
    addEventListener("pageshow", () => (storage[IN_USE] = "yes"));
    addEventListener("pagehide", () => delete storage[IN_USE]);
  }

  get value() {
    return this.storage[TOKEN] ?? "";
  }

  set value(token) {
    this.storage[TOKEN] = token;
  }
}

// Runs in every page before its own scripts, and gives it `isIdle()` and `settled()`.
//
// Streamlit's page shows nothing between asking for a rerun and hearing that it has begun, so the
// websocket's messages are followed. The numbers are fields of its BackMsg and ForwardMsg.

(() => {
  const [RERUN_SCRIPT, NEW_SESSION, SCRIPT_FINISHED] = [11, 4, 6];
  const FINISHED_EARLY = 2;
  const UNANSWERED_MS = 5000; // the server ignores a rerun of a fragment that is gone
  const QUIET_MS = 60; // for React's effects, and the timers that gather widgets' changes
  let [askedAt, isRunning] = [-Infinity, false];

  /** A protobuf message's top-level fields: each one's value or length, by its number. */
  function fieldsOf(bytes) {
    const fields = {};
    let at = 0;
    const varint = () => (bytes[at] & 128 ? (bytes[at++] & 127) + 128 * varint() : bytes[at++]);
    while (at < bytes.length) {
      const [tag, value] = [varint(), varint()];
      fields[tag >> 3] = value;
      if (tag & 2) at += value;
    }
    return fields;
  }

  function hear({ data }) {
    const fields = fieldsOf(new Uint8Array(data));
    if (NEW_SESSION in fields) [askedAt, isRunning] = [-Infinity, true];
    if (SCRIPT_FINISHED in fields) isRunning = fields[SCRIPT_FINISHED] === FINISHED_EARLY;
  }

  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    if (this.url.endsWith("/_stcore/stream") && RERUN_SCRIPT in fieldsOf(data)) {
      askedAt = performance.now();
      this.addEventListener("message", hear);
    }
    send.call(this, data);
  };

  const BUSY = "[data-testid=stSkeleton], [data-testid^=stBidiComponent]:not([aria-busy=false])";
  const waitsFor = () =>
    (performance.now() - askedAt < UNANSWERED_MS && "an answer") ||
    ((isRunning || !document.querySelector("[data-test-script-state=notRunning]")) && "a rerun") ||
    (document.querySelector(".logitlab-player")?.player.server?.timer && "the player's report") ||
    document.querySelector(BUSY)?.outerHTML.slice(0, 200);

  window.isIdle = () => !waitsFor();

  window.settled = async (timeout) => {
    const start = performance.now();
    for (let busyAt = start; performance.now() - busyAt < QUIET_MS; ) {
      await new Promise((wake) => setTimeout(wake, QUIET_MS / 3));
      const what = waitsFor();
      if (what) busyAt = performance.now();
      if (what && busyAt - start > timeout) throw new Error(`Still waiting for ${what}`);
    }
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  };
})();

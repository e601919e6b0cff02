// Moves about the app within one session. Every wait is for a condition, and none for a time.
// `isIdle` and `settled` are from settling.js.
(() => {
  const one = (selector) => document.querySelector(selector);
  const player = () => one(".logitlab-player:not(.offline)")?.player;
  const frame = () => new Promise(requestAnimationFrame);
  const LIMIT_MS = 60_000;

  /** It polls on a timer, since asking for frames would have the browser paint them. */
  async function until(isMet) {
    for (const began = performance.now(); !isMet(); await new Promise((wake) => setTimeout(wake, 15))) {
      if (performance.now() - began > LIMIT_MS) throw new Error(`At ${location.href}, never: ${isMet}`);
    }
  }

  /** Streamlit folds its sidebar on a narrow window, some time after it becomes so. */
  function hasSidebarFollowed() {
    const sidebar = one("[data-testid=stSidebar]");
    return !sidebar?.checkVisibility() || sidebar.dataset.collapsed === String(innerWidth < 768);
  }

  async function rest() {
    await document.fonts.ready;
    await frame();
    do await frame();
    while ([...document.querySelectorAll(".logitlab-player")].some((root) => root.player?.arranging));
  }

  return {
    /** As Back does, so uploads stay. `sign` is a selector of what a view without a player shows. */
    async moveTo(address, sign) {
      await until(isIdle);
      if (player()) player().server.cue = null;
      History.prototype.pushState.call(history, { written: true }, "", address);
      dispatchEvent(new PopStateEvent("popstate"));
      await until(() => isIdle() && (sign ? !player() && one(sign) : player()?.server.cue && player().spec));
      // The view before may have had the same sign.
      if (sign) await settled(LIMIT_MS);
      else {
        await player().server.arrivals;
        const { transport, server } = player();
        // A run that would play is seen at its end.
        if (transport.timeline && !server.cue.position) {
          transport.halt();
          transport.position = transport.wanted = transport.positions.at(-1);
          player().arrangeSoon();
        }
        await until(() => isIdle() && !transport.missing);
      }
      await rest();
    },

    /** Between this and `resized`, no chart is drawn for a shape that the page only passes through. */
    hold() {
      if (player()) player().arrange = () => {};
    },

    async resized(width, isFolded) {
      await until(() => innerWidth === width && (isFolded || hasSidebarFollowed()));
      delete player()?.arrange;
      player()?.arrange();
      await rest();
    },
  };
})()

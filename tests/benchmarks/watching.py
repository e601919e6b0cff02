"""Timing in the browser, by the page's own clock."""

from tests.browser.driving import PLAYER

_WATCH = """() => {
    window.timing = new Promise(resolve => {
        const state = () => {
            const now = document.querySelector(".logitlab-player[data-step]");
            const step = STEP && now?.dataset.step + now?.dataset.update;
            return [now, now?.player.spec, String(now?.player.server.cue?.id), step];
        };
        const before = state();
        window.lastAct = null;
        for (const type of ["click", "change"]) {
            addEventListener(type, event => (window.lastAct = event.timeStamp), { capture: true });
        }
        const look = () => {
            const now = state();
            const changed = now[0] && now.some((part, index) => part !== before[index]);
            if (!changed || lastAct === null) return requestAnimationFrame(look);
            // A message posted from a frame callback arrives once that frame is painted.
            const channel = new MessageChannel();
            channel.port1.onmessage = () => resolve(performance.now() - lastAct);
            channel.port2.postMessage(0);
        };
        requestAnimationFrame(look);
    });
}"""


def milliseconds_to_spec(page, act, step=False):
    """From the last click or key of `act()` until a new spec (or step) is painted."""
    page.evaluate(_WATCH.replace("STEP", "true" if step else "false"))
    act()
    return page.evaluate(
        "Promise.race([timing, new Promise(done => setTimeout(done, 90000, Infinity))])"
    )


def frames_a_second(page, frames=120):
    """How fast the first player can go: each animation frame moves its slider to a new place."""
    return page.locator(PLAYER).first.evaluate(
        """(root, frames) => new Promise(resolve => {
            const sliders = [...root.querySelectorAll("input[type=range]")];
            const slider = sliders.find(one => one.offsetParent);
            let [count, began] = [0, null];
            const tick = now => {
                began ??= now;
                if (count === frames) return resolve((1000 * frames) / (now - began));
                slider.value = ++count % (Number(slider.max) + 1);
                slider.dispatchEvent(new Event("input"));
                requestAnimationFrame(tick);
            };
            requestAnimationFrame(tick);
        })""",
        frames,
    )

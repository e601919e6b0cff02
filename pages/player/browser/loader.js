// The component itself: it fetches the player and Plotly once, and hands each message on.

const bridges = new WeakMap();

function loadPlotly(address) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  window.logitlabAssets ??= Promise.all([import(`${location.origin}PLAYER_ADDRESS`), loadPlotly("PLOTLY_ADDRESS")]);
  if (!bridges.has(parentElement)) {
    const connect = ([{ Bridge }, plotly]) => new Bridge(parentElement, plotly);
    bridges.set(parentElement, window.logitlabAssets.then(connect));
  }
  const bridge = bridges.get(parentElement);
  bridge.then((ready) => ready.receive(data, (event) => setTriggerValue("event", event)));
  return () => {
    bridges.delete(parentElement);
    bridge.then((ready) => ready.remove());
  };
}

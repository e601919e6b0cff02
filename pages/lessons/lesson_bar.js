// The lesson bar. Answers are revealed here; a change of slide is asked of Python.

// Outside any one bar, since changing page may put a new one in its place.
const memory = (window.logitlabLesson ??= { slide: null, revealed: false, backwards: false });

export default function ({ data, parentElement, setTriggerValue }) {
  const part = (name) => parentElement.querySelector(name);
  const send = (event) => setTriggerValue("event", event);
  const { slide, presenting, qr } = data;
  const dialog = part("dialog");

  if (slide && String(slide.id) !== memory.slide) {
    Object.assign(memory, { slide: String(slide.id), revealed: memory.backwards, backwards: false });
  }
  const isHiding = () => Boolean(slide?.answer) && !memory.revealed;

  function draw() {
    part(".bar").classList.toggle("presenting", presenting);
    part(".present").textContent = presenting ? "Stop presenting" : "Present";
    for (const name of [".number", "h1", ".reset", ".back", ".next", ".words"]) part(name).hidden = !slide;
    part(".close").hidden = !slide || presenting;
    part(".strayed").hidden = !slide?.strayed;
    if (!slide) return;
    part(".reset").textContent = slide.strayed ? "Back to the scene" : "Replay";
    part("h1").textContent = slide.title;
    for (const name of ["number", "caption", "question", "answer"]) part(`.${name}`).textContent = slide[name];
    part(".quiz").hidden = !slide.question && !slide.answer;
    part(".answer").classList.toggle("shown", !isHiding());
    part(".next").textContent = isHiding() ? "Show the answer" : slide.next || "Next";
    part(".next").disabled = !isHiding() && slide.place === slide.count - 1;
    part(".back").disabled = slide.place === 0 && (isHiding() || !slide.answer);
  }

  function move(direction) {
    if (!slide) return;
    const place = slide.place + direction;
    if (slide.answer && isHiding() === direction > 0) {
      memory.revealed = direction > 0;
      draw();
    } else if (place >= 0 && place < slide.count) {
      memory.backwards = direction < 0;
      send({ go: place });
    }
  }

  function toggleCode() {
    if (dialog.open) return dialog.close();
    // The room gets the same view, with its controls.
    send({ qr: location.href.replace(/\bpresent=\w+&/, "") });
  }

  part(".next").onclick = () => move(1);
  part(".back").onclick = () => move(-1);
  part(".reset").onclick = () => send({ go: slide.place });
  part(".present").onclick = () => send({ present: !presenting });
  part(".close").onclick = () => send({ close: true });
  part(".qr").onclick = dialog.onclick = toggleCode;
  if (qr && !dialog.open) {
    part("dialog img").src = qr.image;
    part(".address").textContent = qr.address;
    part(".local").hidden = !["localhost", "127.0.0.1"].includes(location.hostname);
    dialog.showModal();
  }
  draw();

  memory.listening?.abort();
  const listening = (memory.listening = new AbortController());
  addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("textarea, input:not([type=range], [type=checkbox])");
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
    const direction = { PageDown: 1, PageUp: -1 }[event.key];
    if (direction) {
      event.preventDefault();
      if (dialog.open) dialog.close();
      else move(direction);
    } else if (event.key.toLowerCase() === "q") toggleCode();
    else if (event.key === "Escape" && presenting && !dialog.open) send({ present: false });
  }, { signal: listening.signal });
  return () => listening.abort();
}

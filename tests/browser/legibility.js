// Lists the text that overlaps, is clipped, or reads the same as another label of its set.
// On a projector nobody scrolls, except down a long table, and `smallest` is the least font size.
({ isProjected = false, smallest = 0 } = {}) => {
  const PHONE_BELOW = 700; // pixels; elsewhere only a matrix of many classes may scroll sideways
  const LONG_TABLE = "tr:nth-child(13)";
  // These are opaque, and lie over the page on purpose.
  const COVERS = "[data-testid=stSidebar], nav, .narrow .footer" + (innerWidth <= PHONE_BELOW ? ", .st-key-case" : "");
  const SLACK = 1.5; // pixels
  const INK = 0.36; // half the height of a line's letters, in font sizes
  const faults = new Set();

  const corners = ({ left, top, right, bottom }) => [[left, top], [right, top], [right, bottom], [left, bottom]];
  const bounds = (points) => {
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
  };
  const inked = ({ left, top, right, bottom }, size, upright = false) => {
    const [x, y, half] = [(left + right) / 2, (top + bottom) / 2, INK * size];
    return upright ? { left: x - half, right: x + half, top, bottom } : { left, right, top: y - half, bottom: y + half };
  };
  const memoized = (compute, known = new Map()) => (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
  const parentOf = (node) => node.parentElement ?? node.getRootNode().host;
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !element.closest("[data-testid=stSidebar][data-collapsed=true]");
  const report = (element, fault) => {
    const place = element.closest("[data-name]")?.dataset.name ?? element.closest("[data-testid]")?.dataset.testid ?? "lesson";
    faults.add(`${place}: ${fault.replace(/[\u2066-\u2069]/g, "")}`);
  };

  function* htmlTexts(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (walker.nextNode()) {
      const [element, text] = [walker.currentNode.parentElement, walker.currentNode.data.trim()];
      if (!text || !element || element.closest("svg, select, style, canvas, .katex-mathml") || !isShown(element)) continue;
      const { fontSize, writingMode } = getComputedStyle(element);
      // The parts of a formula are set close on purpose.
      const [size, node] = [parseFloat(fontSize), element.closest(".katex, math") ?? walker.currentNode];
      range.selectNodeContents(walker.currentNode);
      for (const box of range.getClientRects()) {
        const points = corners(inked(box, size, writingMode.startsWith("vertical")));
        if (box.width > SLACK) yield { element, text, points, size, node };
      }
    }
  }

  function* svgTexts(root) {
    for (const whole of root.querySelectorAll("svg text")) {
      if (!whole.textContent.trim() || whole.closest(".hoverlayer") || !isShown(whole)) continue;
      const lines = whole.querySelectorAll("tspan.line");
      for (const element of lines.length ? lines : [whole]) {
        const { x, y, width, height } = element.getBBox();
        const size = parseFloat(getComputedStyle(element).fontSize);
        const box = inked({ left: x, top: y, right: x + width, bottom: y + height }, size);
        const matrix = whole.getScreenCTM();
        const points = corners(box).map(([px, py]) => new DOMPoint(px, py).matrixTransform(matrix)).map((p) => [p.x, p.y]);
        yield { element, text: element.textContent, points, size, node: whole };
      }
    }
  }

  /** Has each chart draw its marks again, and records what it writes. */
  function canvasTexts(root) {
    const texts = [];
    for (const view of [...root.querySelectorAll(".logitlab-player")].flatMap(({ player }) => player?.shownViews() ?? [])) {
      const { canvas, context } = view;
      if (!canvas || !view.scene) continue;
      const frame = canvas.getBoundingClientRect();
      context.fillText = (text, x, y) => {
        CanvasRenderingContext2D.prototype.fillText.call(context, text, x, y);
        const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = context.measureText(text);
        const zoom = frame.width / canvas.width;
        const points = corners({ left: x - left, right: x + right, top: y - up, bottom: y + down })
          .map(([px, py]) => new DOMPoint(px, py).matrixTransform(context.getTransform()))
          .map((point) => [frame.left + zoom * point.x, frame.top + zoom * point.y]);
        if (String(text).trim()) texts.push({ element: canvas, text: String(text), points, size: Number(context.font.match(/([\d.]+)px/)[1]), node: {} });
      };
      view.redraw();
      delete context.fillText;
    }
    return texts;
  }

  /** The ancestors that clip an element, innermost first, and the fixed box that it floats in. */
  const surroundings = memoized((node) => {
    if (!node || node === document.body) return { frames: [], layer: null };
    const style = getComputedStyle(node);
    const isFixed = style.position === "fixed";
    const outer = isFixed ? { frames: [], layer: null } : surroundings(parentOf(node));
    const layer = node.matches(COVERS) && (isFixed || node.tagName !== "NAV") ? node : outer.layer;
    const isBox = node instanceof SVGElement ? node.tagName === "svg" : node.tagName === "CANVAS" || !/^(inline|contents)$/.test(style.display);
    const isContained = /strict|paint|content/.test(style.contain);
    const sides = [["left", "right", style.overflowX], ["top", "bottom", style.overflowY]]
      .filter(([, , overflow]) => isBox && (isContained || overflow !== "visible"));
    if (!sides.length) return { ...outer, layer };
    const [frame, isPage] = [node.getBoundingClientRect(), node.matches("[data-testid=stMain]")];
    const own = sides.map(([low, high, overflow]) => {
      const mayScroll = low === "top"
        ? !isProjected || Boolean(node.querySelector(`:scope > * > table ${LONG_TABLE}`))
        : !isPage && (innerWidth < PHONE_BELOW || !node.matches(".prose:not(:has(> .class-matrix))"));
      return { low, high, frame, isPage, scrolls: mayScroll && /auto|scroll/.test(overflow) };
    });
    return { frames: isPage ? own : [...own, ...outer.frames], layer };
  });

  /** Cuts a text's box to what its ancestors let through. What can be scrolled to is not clipped. */
  function visiblePart(item) {
    const [box, scrolled] = [bounds(item.points), new Set()];
    const { frames, layer } = surroundings(item.element);
    if (frames.some(({ low, high, frame }) => frame[high] - frame[low] <= 1)) return null; // hidden on purpose
    for (const { low, high, frame, isPage, scrolls } of frames) {
      if (scrolls) scrolled.add(low);
      const isCut = box[low] < frame[low] - SLACK || box[high] > frame[high] + SLACK;
      if (isCut && !scrolled.has(low)) report(item.element, `“${item.text}” is clipped`);
      if (isCut && !isPage) [box[low], box[high]] = [Math.max(box[low], frame[low]), Math.min(box[high], frame[high])];
      if (box[high] <= box[low]) return null;
    }
    if (item.size < smallest && !item.element.closest("sub, sup, msub, msup, mfrac, .katex")) report(item.element, `“${item.text}” is only ${item.size} px`);
    const isSlanted = item.points[0][0] !== item.points[3][0] && item.points[0][0] !== item.points[1][0];
    return { ...item, box, layer, points: isSlanted ? item.points : corners(box) };
  }

  /** The separating axis test, since tick labels may slant. */
  const overlap = (a, b) => [a, b].every((shape) => [0, 1].every((side) => {
    const [dx, dy] = [0, 1].map((axis) => shape[side + 1][axis] - shape[side][axis]);
    const [p, q] = [a, b].map((points) => points.map(([x, y]) => (x * dx + y * dy) / Math.hypot(dx, dy)));
    return Math.min(Math.max(...p), Math.max(...q)) - Math.max(Math.min(...p), Math.min(...q)) > SLACK;
  }));

  const hosts = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")];
  const found = [document.body, ...hosts.map(({ shadowRoot }) => shadowRoot).filter(Boolean)];
  const texts = found.flatMap((root) => [...htmlTexts(root), ...svgTexts(root), ...canvasTexts(root)])
    .map(visiblePart).filter(Boolean).sort((a, b) => a.box.top - b.box.top);
  texts.forEach((a, index) => {
    for (let next = index + 1; next < texts.length && texts[next].box.top < a.box.bottom; next++) {
      const b = texts[next];
      const isNear = a.node !== b.node && a.layer === b.layer && a.box.left < b.box.right && b.box.left < a.box.right;
      if (isNear && overlap(a.points, b.points)) report(a.element, `“${a.text}” overlaps “${b.text}”`);
    }
  });

  const SETS = [[".xaxislayer-above, .yaxislayer-above", "text"], [".keys", ".key"], ["tbody", "tr > th:first-child"], [".class-matrix", ".side"]];
  for (const [set, member] of SETS) {
    for (const group of found.flatMap((root) => [...root.querySelectorAll(set)]).filter(isShown)) {
      let seen = new Set();
      for (const label of group.querySelectorAll(member)) {
        if (label.closest("tr.group")) seen = new Set();
        const text = label.textContent.trim();
        const isName = set !== "tbody" || text.includes("…");
        if (text && isName && seen.has(text)) report(label, `“${text}” labels two things`);
        seen.add(text);
      }
    }
  }
  return [...faults];
}

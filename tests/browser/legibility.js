// Lists the text that overlaps, is clipped, or reads the same as another label of its set.
(roots) => {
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
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const report = (element, fault) => {
    const place = element.closest("[data-name]")?.dataset.name ?? element.closest("[class]").classList[0];
    faults.add(`${place}: ${fault.replace(/[\u2066-\u2069]/g, "")}`);
  };

  function* htmlTexts(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (walker.nextNode()) {
      const [element, text] = [walker.currentNode.parentElement, walker.currentNode.data.trim()];
      if (!text || element.closest("svg, select, style, .katex") || !isShown(element)) continue;
      const { fontSize, writingMode } = getComputedStyle(element);
      range.selectNodeContents(walker.currentNode);
      for (const box of range.getClientRects()) {
        const points = corners(inked(box, parseFloat(fontSize), writingMode.startsWith("vertical")));
        if (box.width > SLACK) yield { element, text, points, node: walker.currentNode };
      }
    }
  }

  function* svgTexts(root) {
    for (const whole of root.querySelectorAll("svg text")) {
      if (!whole.textContent.trim() || whole.closest(".hoverlayer") || !isShown(whole)) continue;
      const lines = whole.querySelectorAll("tspan.line");
      for (const element of lines.length ? lines : [whole]) {
        const { x, y, width, height } = element.getBBox();
        const box = inked({ left: x, top: y, right: x + width, bottom: y + height }, parseFloat(getComputedStyle(element).fontSize));
        const matrix = whole.getScreenCTM();
        const points = corners(box).map(([px, py]) => new DOMPoint(px, py).matrixTransform(matrix)).map((p) => [p.x, p.y]);
        yield { element, text: element.textContent, points, node: whole };
      }
    }
  }

  /** Has each chart draw its marks again, and records what it writes. */
  function canvasTexts(root) {
    const texts = [];
    for (const { canvas, context, ...view } of root.player?.shownViews() ?? []) {
      if (!canvas || !view.scene) continue;
      const frame = canvas.getBoundingClientRect();
      context.fillText = (text, x, y) => {
        CanvasRenderingContext2D.prototype.fillText.call(context, text, x, y);
        const { actualBoundingBoxLeft: left, actualBoundingBoxRight: right, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = context.measureText(text);
        const zoom = frame.width / canvas.width;
        const points = corners({ left: x - left, right: x + right, top: y - up, bottom: y + down })
          .map(([px, py]) => new DOMPoint(px, py).matrixTransform(context.getTransform()))
          .map((point) => [frame.left + zoom * point.x, frame.top + zoom * point.y]);
        if (String(text).trim()) texts.push({ element: canvas, text: String(text), points, node: {} });
      };
      root.player.shownViews().find((each) => each.canvas === canvas).redraw();
      delete context.fillText;
    }
    return texts;
  }

  /** Cuts a text's box to what its ancestors let through. What can be scrolled to is not clipped. */
  function visiblePart(item) {
    const box = bounds(item.points);
    const scrolls = { x: false, y: false };
    for (let node = item.element; node && node !== document.body; node = node.parentElement) {
      if (node instanceof SVGElement && node.tagName !== "svg") continue;
      const style = getComputedStyle(node);
      if (style.display === "inline" && node instanceof HTMLElement && node.tagName !== "CANVAS") continue;
      const frame = node.getBoundingClientRect();
      for (const [axis, low, high, overflow] of [["x", "left", "right", style.overflowX], ["y", "top", "bottom", style.overflowY]]) {
        if (overflow === "visible" && !/strict|paint|content/.test(style.contain)) continue;
        if (frame[high] - frame[low] <= 1) return null; // hidden on purpose
        const isPage = node.matches("[data-testid=stMain]");
        scrolls[axis] ||= /auto|scroll/.test(overflow) && !(isPage && axis === "x");
        const isCut = box[low] < frame[low] - SLACK || box[high] > frame[high] + SLACK;
        if (isCut && !scrolls[axis]) report(item.element, `“${item.text}” is clipped`);
        if (isCut && !isPage) [box[low], box[high]] = [Math.max(box[low], frame[low]), Math.min(box[high], frame[high])];
        if (box[high] <= box[low]) return null;
      }
      if (node.matches("[data-testid=stMain]")) break;
    }
    const isSlanted = item.points[0][0] !== item.points[3][0] && item.points[0][0] !== item.points[1][0];
    return { ...item, box, points: isSlanted ? item.points : corners(box) };
  }

  /** The separating axis test, since tick labels may slant. */
  const overlap = (a, b) => [a, b].every((shape) => [0, 1].every((side) => {
    const [dx, dy] = [0, 1].map((axis) => shape[side + 1][axis] - shape[side][axis]);
    const [p, q] = [a, b].map((points) => points.map(([x, y]) => (x * dx + y * dy) / Math.hypot(dx, dy)));
    return Math.min(Math.max(...p), Math.max(...q)) - Math.max(Math.min(...p), Math.min(...q)) > SLACK;
  }));

  const found = [...document.querySelectorAll(roots)];
  const texts = found.flatMap((root) => [...htmlTexts(root), ...svgTexts(root), ...canvasTexts(root)])
    .map(visiblePart).filter(Boolean).sort((a, b) => a.box.top - b.box.top);
  texts.forEach((a, index) => {
    for (let next = index + 1; next < texts.length && texts[next].box.top < a.box.bottom; next++) {
      const b = texts[next];
      const isNear = a.node !== b.node && a.box.left < b.box.right && b.box.left < a.box.right;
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

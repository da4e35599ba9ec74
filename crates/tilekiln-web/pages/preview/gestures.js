// What the mouse, fingers and keys do to a viewport.

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
/** A press that moves less than this many CSS pixels is a click. */
const CLICK_SLACK = 4;
const KEY_PAN = 60;
/** The wheel doubles the zoom in this many pixels of scrolling. */
const WHEEL_DOUBLING = 240;
/** @type {Named<Pair | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Viewport} viewport */
function followPointers(viewport) {
  const { element, subject, pointers } = viewport;
  /** @type {Drag | undefined} */
  let drag;
  let travel = 0;
  /** @param {MouseEvent} event @returns {Pair} */
  const pointOf = (event) => [event.clientX, event.clientY];
  const spread = () => {
    const [first, second] = pointers.values();
    return second ? Math.hypot(...minus(first, second)) : 1;
  };

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    travel = pointers.size > 1 || event.button !== 0 ? Infinity : 0;
    drag?.cancel?.();
    const pans = pointers.size > 1 || event.button === MIDDLE_BUTTON || event.shiftKey;
    drag = pans
      ? undefined
      : subject.drag?.(viewport.pixelAt(pointOf(event)), event.button === RIGHT_BUTTON);
  };
  element.onpointermove = (event) => {
    const [last, point] = [pointers.get(event.pointerId), pointOf(event)];
    if (last) {
      const spreadBefore = spread();
      pointers.set(event.pointerId, point);
      travel += Math.hypot(...minus(point, last));
      if (drag) {
        const steps = event.getCoalescedEvents?.() ?? [];
        [...steps, event].forEach((step) => drag?.move(viewport.pixelAt(pointOf(step))));
      } else {
        viewport.pan(times(minus(last, point), 1 / pointers.size));
        if (pointers.size > 1) viewport.zoomBy(spread() / spreadBefore || 1, point);
      }
    }
    const text = subject.hover?.(viewport.pixelAt(point)) ?? "";
    showTip(last ? "" : text, event);
    repaintGuides();
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const ended = drag;
    drag = undefined;
    ended?.end?.();
    if (event.type === "pointerup" && travel < CLICK_SLACK)
      subject.click?.(viewport.pixelAt(pointOf(event)));
  };
  element.onpointerleave = (event) => {
    showTip(subject.hover?.(undefined) ?? "", event);
    repaintGuides();
  };
  // The middle button would start the browser's own scrolling, or paste.
  element.onmousedown = (event) => void (event.button === MIDDLE_BUTTON && event.preventDefault());
  // A menu swallows the end of the press that opened it.
  element.oncontextmenu = (event) =>
    void (subject.drag ? event.preventDefault() : pointers.clear());
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      viewport.zoomBy(2 ** (-event.deltaY / WHEEL_DOUBLING), pointOf(event));
    },
    { passive: false },
  );
}

/** @param {Viewport} viewport */
function followKeys(viewport) {
  /** @type {Named<(() => void) | undefined>} */
  const zooms = {
    "+": () => viewport.zoomBy(2),
    "=": () => viewport.zoomBy(2),
    "-": () => viewport.zoomBy(1 / 2),
    0: () => viewport.fit(),
  };
  viewport.element.onkeydown = (event) => {
    const [arrow, zoom] = [ARROWS[event.key], zooms[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.shiftKey && viewport.subject.press?.(event)) repaint();
    else if (arrow) viewport.pan(times(arrow, KEY_PAN));
    else if (zoom) zoom();
    else return;
    event.preventDefault();
  };
}

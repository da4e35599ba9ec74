// Mouse, touch and keyboard input for a viewport.

import { showTooltip } from "./controls.js";
import { minus, times } from "./geometry.js";
import { requestRepaint } from "./updates.js";

/** @import { Pair } from "../shared/types.js" */
/** @import { DragHandler } from "./types.js" */
/** @import { Viewport } from "./viewport.js" */

const LEFT_BUTTON = 0;
const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
/**
 * A press counts as a click if the pointer moves fewer than this many CSS pixels before its
 * release.
 */
const CLICK_TOLERANCE = 4;
/** How far one press of an arrow key pans, in CSS pixels. */
const KEY_PAN_DISTANCE = 60;
/** Scrolling the wheel by this many pixels doubles or halves the zoom. */
const WHEEL_PIXELS_PER_DOUBLING = 240;
/**
 * The unit vector for each arrow key.
 * @type {Record<string, Pair | undefined>}
 */
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Returns the pointer's position in the window, in CSS pixels.
 * @param {MouseEvent} event
 * @returns {Pair}
 */
function clientPoint(event) {
  return [event.clientX, event.clientY];
}

/**
 * Returns the distance between the first two pointers, or 1 if fewer than two are down.
 * @param {Map<number, Pair>} pointers
 */
function pinchDistance(pointers) {
  const [first, second] = pointers.values();
  return second ? Math.hypot(...minus(first, second)) : 1;
}

/**
 * Makes a viewport respond to the mouse and to touch. The wheel and pinching zoom. A drag goes to
 * the viewport's content if that handles drags, and pans otherwise. The middle button, Shift and
 * two fingers always pan.
 * @param {Viewport} viewport
 * @param {() => void} repaintGuides Redraws the outlines that depend on what is under the pointer.
 */
export function addPointerHandlers(viewport, repaintGuides) {
  const { element, content, pointers } = viewport;
  /** @type {DragHandler | undefined} */
  let drag;
  /**
   * How far the pointer has moved since it was pressed. It is infinite if the press cannot be a
   * click.
   */
  let distanceMoved = 0;

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, clientPoint(event));
    const isMultiTouch = pointers.size > 1;
    distanceMoved = isMultiTouch || event.button !== LEFT_BUTTON ? Infinity : 0;
    drag?.cancel?.();
    if (isMultiTouch || event.button === MIDDLE_BUTTON || event.shiftKey) {
      drag = undefined;
    } else {
      drag = content.startDrag?.(
        viewport.pixelAt(clientPoint(event)),
        event.button === RIGHT_BUTTON,
      );
    }
  };

  element.onpointermove = (event) => {
    const point = clientPoint(event);
    // Only a pointer that is pressed has a previous position.
    const previous = pointers.get(event.pointerId);
    if (previous) {
      const previousPinch = pinchDistance(pointers);
      pointers.set(event.pointerId, point);
      distanceMoved += Math.hypot(...minus(point, previous));
      if (drag) {
        // The browser merges fast movements into one event. Replay them all to follow the true
        // path.
        for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) {
          drag.move(viewport.pixelAt(clientPoint(step)));
        }
      } else {
        // Each finger sends its own events, so each contributes only its share of the pan.
        viewport.pan(times(minus(previous, point), 1 / pointers.size));
        if (pointers.size > 1) viewport.zoomBy(pinchDistance(pointers) / previousPinch || 1, point);
      }
    }
    const tooltip = content.onHover?.(viewport.pixelAt(point)) ?? "";
    showTooltip(previous ? "" : tooltip, event);
    repaintGuides();
  };

  /** @param {PointerEvent} event */
  function onRelease(event) {
    const wasPressed = pointers.delete(event.pointerId);
    if (!wasPressed) return;
    const finishedDrag = drag;
    drag = undefined;
    finishedDrag?.end?.();
    if (event.type === "pointerup" && distanceMoved < CLICK_TOLERANCE) {
      content.onClick?.(viewport.pixelAt(clientPoint(event)));
    }
  }
  element.onpointerup = onRelease;
  element.onpointercancel = onRelease;

  /** @param {PointerEvent} event */
  function onLeave(event) {
    showTooltip(content.onHover?.(undefined) ?? "", event);
    repaintGuides();
  }
  element.onpointerleave = onLeave;

  // This viewport may replace one that was under the pointer. If the pointer moves away before the
  // browser has noticed that, neither viewport gets a pointerleave event.
  /** @param {PointerEvent} event */
  function onFirstMove(event) {
    if (element.isConnected && !event.composedPath().includes(element)) onLeave(event);
  }
  document.addEventListener("pointermove", onFirstMove, { once: true });

  element.onmousedown = (event) => {
    // By default, the middle button starts the browser's autoscroll or pastes the selection.
    if (event.button === MIDDLE_BUTTON) event.preventDefault();
  };

  element.oncontextmenu = (event) => {
    if (content.startDrag) {
      // The right button is used for dragging here, so the context menu must not open.
      event.preventDefault();
    } else {
      // No pointerup event arrives once the context menu is open, so forget the press now.
      pointers.clear();
    }
  };

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      viewport.zoomBy(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), clientPoint(event));
    },
    { passive: false },
  );
}

/**
 * Makes a viewport respond to the keyboard. Its content gets each key first, unless Shift is held.
 * Otherwise the arrow keys pan, + and - zoom, and 0 fits the art in the viewport.
 * @param {Viewport} viewport
 */
export function addKeyHandler(viewport) {
  viewport.element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = ARROW_KEYS[event.key];
    if (!event.shiftKey && viewport.content.onKey?.(event)) requestRepaint();
    else if (direction) viewport.pan(times(direction, KEY_PAN_DISTANCE));
    else if (event.key === "+" || event.key === "=") viewport.zoomBy(2);
    else if (event.key === "-") viewport.zoomBy(1 / 2);
    else if (event.key === "0") viewport.fit();
    else return;
    event.preventDefault();
  };
}

/**
 * Takes Ctrl+Z as "undo", and Ctrl+Y or Ctrl+Shift+Z as "redo". Cmd works in place of Ctrl. Returns
 * undefined for any other key.
 * @param {KeyboardEvent} event
 */
export function undoShortcut(event) {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return undefined;
  event.preventDefault();
  return key === "z" && !event.shiftKey ? "undo" : "redo";
}

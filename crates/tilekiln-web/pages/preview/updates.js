// The two ways to update the preview. `rerender` rebuilds the DOM of the current view, and
// `requestRepaint` only redraws the canvases that are already on the page.

let renderPage = () => {};

/**
 * Registers the function that `rerender` calls. The entry point imports every view, so the views
 * could not import its render function without a cycle.
 * @param {() => void} render
 */
export function setPageRenderer(render) {
  renderPage = render;
}

/** Rebuilds the current view from the current state. */
export function rerender() {
  renderPage();
}

/**
 * Maps an element to the function that redraws it. An entry is dropped once its element has left
 * the document.
 * @type {Map<Element, () => void>}
 */
export const painters = new Map();
let isRepaintScheduled = false;

/**
 * Calls every painter on the next animation frame. Several requests before then cause only one
 * repaint.
 */
export function requestRepaint() {
  if (isRepaintScheduled) return;
  isRepaintScheduled = true;
  requestAnimationFrame(() => {
    isRepaintScheduled = false;
    for (const [element, paint] of painters) {
      if (element.isConnected) paint();
      else painters.delete(element);
    }
  });
}

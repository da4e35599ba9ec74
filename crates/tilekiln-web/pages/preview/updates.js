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

/** Whether a mouse button or a finger is down, and whether a field has text that is not saved yet. */
const busy = { isPressing: false, isTyping: false };

/** @type {(() => void)[]} */
let waiting = [];

/**
 * Notes what the user is doing whenever one of these events occurs.
 * @param {string[]} types
 * @param {(event: any) => Partial<typeof busy>} read
 */
function track(types, read) {
  /** @param {Event} event */
  function note(event) {
    Object.assign(busy, read(event));
    if (busy.isPressing || busy.isTyping) return;
    // The delay lets the click that follows a release reach its element.
    for (const resume of waiting) setTimeout(resume);
    waiting = [];
  }
  for (const type of types) addEventListener(type, note, { capture: true });
}

track(["pointerdown", "pointermove", "pointerup", "pointercancel"], ({ buttons }) => ({
  isPressing: buttons > 0,
}));
track(["input"], ({ target }) => ({ isTyping: "savesOnChange" in target.dataset }));
track(["focusout"], () => ({ isTyping: false }));
// No pointerup event arrives once a menu is open.
track(["change", "contextmenu"], () => ({ isPressing: false, isTyping: false }));

/** Waits until a re-render would interrupt no drag, click or typing. */
export async function userPause() {
  while (busy.isPressing || busy.isTyping) {
    await new Promise((resolve) => waiting.push(() => resolve(undefined)));
  }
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

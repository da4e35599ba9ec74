// Preserves the focus and the scroll positions when a page re-renders. A re-render replaces the
// elements, so each old element is matched to its replacement by its `data-key` attribute.

/** @import { UiState } from "./types.js" */

/** @type {UiState} */
export const uiState = { folds: {}, lengths: {}, scrolls: {} };

/**
 * Gives an element the key that identifies it across re-renders, and returns the element.
 * @template {HTMLElement} T
 * @param {string} key
 * @param {T} element
 */
export function withKey(key, element) {
  element.dataset.key = key;
  return element;
}

function elementsByKey() {
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-key]"));
  return new Map([...all].map((element) => [String(element.dataset.key), element]));
}

/** Records the current scroll positions and the focus in `uiState`. */
export function saveUiState() {
  uiState.focus = undefined;
  for (const [key, element] of elementsByKey()) {
    if (element.scrollLeft || element.scrollTop || key in uiState.scrolls) {
      uiState.scrolls[key] = [element.scrollLeft, element.scrollTop];
    }
    if (element === document.activeElement) {
      const hasCaret = element instanceof HTMLInputElement && element.selectionStart !== null;
      uiState.focus = {
        key,
        selection: hasCaret ? [element.selectionStart, element.selectionEnd] : undefined,
      };
    }
  }
}

/**
 * Applies the scroll positions and the focus in `uiState` to the elements that now have those keys.
 */
export function restoreUiState() {
  const elements = elementsByKey();
  for (const [key, scroll] of Object.entries(uiState.scrolls)) {
    elements.get(key)?.scrollTo(...scroll);
  }
  const { focus } = uiState;
  if (!focus) return;
  const element = elements.get(focus.key);
  if (!element && document.activeElement === document.body) {
    // The control is gone, as a button is once it has mended its finding.
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  if (!element || element === document.activeElement) return;
  element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement && focus.selection) {
    element.setSelectionRange(...focus.selection);
  }
}

/**
 * Calls a function that replaces elements, and then restores the focus and the scroll positions.
 * @param {() => void} replaceElements
 */
export function preservingUiState(replaceElements) {
  saveUiState();
  replaceElements();
  restoreUiState();
}

// Keeping the user's place while the page is made anew. An element is known again by its key.

/** @type {Place} */
const place = { folds: {}, lengths: {}, scrolls: {} };

/** @template {HTMLElement} T @param {string} key @param {T} element */
function keyed(key, element) {
  element.dataset.key = key;
  return element;
}

function keyedElements() {
  const all = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-key]"));
  return new Map([...all].map((element) => [String(element.dataset.key), element]));
}

function notePlace() {
  place.focus = undefined;
  for (const [key, element] of keyedElements()) {
    if (element.scrollLeft || element.scrollTop || key in place.scrolls) {
      place.scrolls[key] = [element.scrollLeft, element.scrollTop];
    }
    if (element === document.activeElement) {
      const isText = element instanceof HTMLInputElement && element.type === "search";
      place.focus = {
        key,
        selection: isText ? [element.selectionStart, element.selectionEnd] : undefined,
      };
    }
  }
}

function restorePlace() {
  const elements = keyedElements();
  Object.entries(place.scrolls).forEach(([key, scroll]) => elements.get(key)?.scrollTo(...scroll));
  const focused = place.focus && elements.get(place.focus.key);
  if (!focused || focused === document.activeElement) return;
  focused.focus({ preventScroll: true });
  if (focused instanceof HTMLInputElement && place.focus?.selection) {
    focused.setSelectionRange(...place.focus.selection);
  }
}

/** @param {() => void} remake */
function keepingPlace(remake) {
  notePlace();
  remake();
  restorePlace();
}

// Collapsible sections and "Show more" lists. Both create their content only when the user asks for
// it, which keeps a page with thousands of items fast.

import { button, html } from "./elements.js";
import { uiState, withKey } from "./ui-state.js";

/** @import { Child } from "./types.js" */

/**
 * Creates a collapsible section that remembers whether it is open across re-renders.
 * @param {string} key Identifies the section across re-renders.
 * @param {Child} title
 * @param {() => Child[]} createContent Called when the section is first opened.
 * @param {boolean} startsOpen
 */
export function collapsible(key, title, createContent, startsOpen = false) {
  const open = uiState.folds[key] ?? startsOpen;
  const details = html("details", { open }, withKey(key, html("summary", {}, title)));
  function fillIfOpen() {
    const hasOnlySummary = details.children.length === 1;
    if (details.open && hasOnlySummary) details.append(...createContent());
  }
  details.ontoggle = () => {
    uiState.folds[key] = details.open;
    fillIfOpen();
  };
  fillIfOpen();
  return details;
}

/**
 * Appends the first `initialCount` items to a container, and returns a "Show more" button that
 * appends at least `step` more on each click. The list remembers its length under `key` across
 * re-renders.
 * @template T
 * @param {{ key: string, container: HTMLElement, initialCount: number, step?: number }} options
 * @param {T[]} items
 * @param {(item: T) => Node} renderItem
 */
export function paginate({ key, container, initialCount, step = initialCount }, items, renderItem) {
  let length = 0;
  const moreButton = button(`more:${key}`, () => {
    // A long list grows by half on each click, so that its end takes few clicks to reach.
    uiState.lengths[key] = length + Math.max(step, Math.floor(length / 2));
    growTo(uiState.lengths[key]);
  });
  moreButton.className = "more";

  /** @param {number} newLength */
  function growTo(newLength) {
    for (const item of items.slice(length, newLength)) container.append(renderItem(item));
    length = Math.min(newLength, items.length);
    moreButton.textContent = `Show more: ${(items.length - length).toLocaleString("en")} left`;
    moreButton.hidden = length === items.length;
  }
  growTo(uiState.lengths[key] ?? initialCount);
  return moreButton;
}

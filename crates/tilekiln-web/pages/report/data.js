// Reads the JSON that tilekiln embeds in the report's HTML.

/**
 * Parses the JSON in the element with this id. Returns undefined if there is no such element, or if
 * the browser has not reached it yet.
 * @param {string} id
 */
export function readJsonBlock(id) {
  const text = document.getElementById(id)?.textContent;
  return text ? JSON.parse(text) : undefined;
}

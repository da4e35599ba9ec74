// Helpers for wording and for searching text.

/** The word that the pages use for a finding of each severity level. */
export const LEVEL_NOUNS = { error: "error", warn: "warning", note: "note" };

/**
 * Formats a count with its noun, such as "1 error" or "1,200 errors".
 * @param {number} count
 * @param {string} noun
 */
export function pluralize(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Returns a predicate that tests whether a text contains every word of the search, in any order and
 * ignoring case.
 * @param {string} search
 * @returns {(text: string) => boolean}
 */
export function searchMatcher(search) {
  const words = search.normalize().toLowerCase().split(" ").filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

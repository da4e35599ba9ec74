// Helpers for wording and for searching text.

/** The word that the pages use for a finding of each severity level. */
export const LEVEL_NOUNS = { error: "error", warn: "warning", note: "note" };

const IMAGE_EXTENSION = /\.(png|jpe?g|gif|webp|bmp|tga|qoi|ase|aseprite)$/;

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
  const typed = search.normalize().toLowerCase().split(" ").filter(Boolean);
  // A sprite's name lacks its file's extension.
  const words = typed.map((word) => word.replace(IMAGE_EXTENSION, ""));
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

/**
 * Returns the folders that hold a name, with the nearest first: "a/b/", "a/" and "" for "a/b/c".
 * @param {string} name
 */
export function foldersAbove(name) {
  const slashes = [...name.matchAll(/\//g)];
  return ["", ...slashes.map(({ index }) => name.slice(0, index + 1))].reverse();
}

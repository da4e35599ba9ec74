// The lists at the end of the report. They name the sprites that have no finding, but whose
// alignment the checks could not verify either.

import { dimText, html, withInlineCode } from "../shared/elements.js";
import { collapsible, paginate } from "../shared/lists.js";
import { searchMatcher } from "../shared/text.js";
import { filters } from "./filters.js";

/** @import { ReportSource, UnverifiedSprites } from "./types.js" */

const NAMES_PER_PAGE = 300;

/**
 * Creates a collapsible list for each category that has a sprite matching the search.
 * @param {ReportSource} source
 */
export function spriteLists(source) {
  if (!source.sprites) return [];
  const { unguarded, guarded, unaccepted } = source.sprites;
  const matchesSearch = searchMatcher(filters.search);
  const notJudged = "Their pixels can't prove their alignment, as with props and characters.";
  return [
    ...spriteList(
      "Not accepted yet",
      "The lock does not guard these as they are now.",
      unaccepted.filter(([name]) => matchesSearch(name)),
      (sprite) => unacceptedItem(sprite, source),
    ),
    ...spriteList(
      "Not judged, and unguarded",
      `${notJudged} Run \`tilekiln accept\`, and a move will fail the check.`,
      unguarded.filter(matchesSearch),
      nameItem,
    ),
    ...spriteList(
      "Not judged, but guarded",
      `${notJudged} They have been accepted, so a move fails the check.`,
      guarded.filter(matchesSearch),
      nameItem,
    ),
  ];
}

/** @param {string} name */
function nameItem(name) {
  return html("li", {}, name);
}

/**
 * Creates the list item for a new or redrawn sprite, with the way to accept it.
 * @param {UnverifiedSprites["unaccepted"][number]} sprite
 * @param {ReportSource} source
 */
function unacceptedItem([name, isNew, accept], source) {
  const text = `${name} is ${isNew ? "new" : "redrawn"}`;
  return html("li", {}, text, source.remedyControls(`unaccepted:${accept.text}`, accept));
}

/**
 * Returns an array with one collapsible list of the items, or an empty array if there are none.
 * @template T
 * @param {string} title
 * @param {string} description
 * @param {T[]} items
 * @param {(item: T) => Node} renderItem
 */
function spriteList(title, description, items, renderItem) {
  if (items.length === 0) return [];
  function createContent() {
    // The class "names" lays out a list of bare names in columns.
    const list = html("ul", { className: typeof items[0] === "string" ? "names" : "" });
    const options = { key: title, container: list, initialCount: NAMES_PER_PAGE };
    return [dimText(...withInlineCode(description)), list, paginate(options, items, renderItem)];
  }
  return [collapsible(title, `${title}: ${items.length.toLocaleString("en")}`, createContent)];
}

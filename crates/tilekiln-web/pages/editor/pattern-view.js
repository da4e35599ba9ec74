// Makes facing sets and animations of the selected sprites. The user says which part of a name is the
// facing and which is the frame, and this view writes the `pattern`.

import { dimText, div, html } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";
import { DIRECTIONS } from "../preview/animation.js";
import { menu, routeHash, viewLink } from "../preview/controls.js";
import { artChange, edit } from "./connection.js";
import { mainButton } from "./fields.js";
import { selection } from "./selection.js";

/** @import { MenuOption } from "../preview/types.js" */
/** @import { Keys } from "./types.js" */

/** A word, a number, or what lies between them. A capital starts a new word, as in "walkNorth". */
const NAME_PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|[^\p{Lu}\p{Ll}\d]+/gu;
const SEPARATOR = /^[-_/. ]+$/;
const MAX_LISTED_VALUES = 8;

/** @type {MenuOption[]} */
const ROLES = [
  ["", "Part of the name"],
  ["{facing}", "The facing"],
  ["{frame}", "The frame"],
];

/**
 * For each role that has been given, the place of its part. Places count back from the end of a name,
 * where the last part is -1.
 * @type {Map<string, number>}
 */
const places = new Map();

export function patternView() {
  const names = [...selection].map((name) => name.match(NAME_PART) ?? [name]);
  if (names.length === 0)
    return [html("p", {}, viewLink("sprites", "", "Select some sprites"), " first.")];
  const [example] = names;
  for (const [role, place] of places) {
    if (SEPARATOR.test(example.at(place) ?? "_")) places.delete(role);
  }

  /** @type {(place: number) => string[]} */
  const valuesAt = (place) =>
    [...new Set(names.flatMap((parts) => parts.at(place) ?? []))].sort((a, b) =>
      a.localeCompare(b, "en", { numeric: true }),
    );

  const cards = example.flatMap((part, index) => {
    if (SEPARATOR.test(part)) return [];
    const place = index - example.length;
    const values = valuesAt(place);
    const roleMenu = menu(`Part ${index + 1} is`, ROLES, roleAt(place), (role) => {
      places.delete(roleAt(place));
      if (role) places.set(role, place);
    });
    const listed =
      values.slice(0, MAX_LISTED_VALUES).join(", ") +
      (values.length > MAX_LISTED_VALUES ? "…" : "");
    return [div("panel stack", html("h2", {}, part), dimText(listed), roleMenu)];
  });

  async function save() {
    /** @type {Keys} */
    const keys = { pattern: patternOf(example, valuesAt) };
    const facing = places.get("{facing}");
    const words = facing === undefined ? [] : valuesAt(facing);
    if (!words.every((word) => DIRECTIONS.includes(word.toLowerCase())))
      keys.facings = roundTheCompass(words);
    const changes = [artChange({ sprites: [...selection] }, keys)];
    if (await edit("Find facings and frames", changes, () => selection.clear()))
      location.hash = routeHash("sprites");
  }

  const facingCount = places.has("{facing}") ? valuesAt(places.get("{facing}") ?? 0).length : 0;
  const canSave = places.size > 0 && facingCount <= DIRECTIONS.length;
  const page = div(
    "stack page",
    html("h2", {}, `What do the parts of ${example.join("")} mean?`),
    dimText("Afterwards, open any of the new facing sets to point its facings the right way."),
    div("cards", ...cards),
    facingCount > DIRECTIONS.length
      ? html(
          "p",
          { className: "error level" },
          `That part has ${facingCount} values, and there are 8 directions.`,
        )
      : "",
    canSave ? div("group", mainButton("Save", save)) : "",
  );
  return [withKey("pattern", div("scroll", page))];
}

/** @param {number} place */
function roleAt(place) {
  return [...places].find(([, other]) => other === place)?.[0] ?? "";
}

/**
 * Spells a name from the first part that has a role. A part that differs among the names becomes `*`.
 * @param {string[]} example The parts of one name.
 * @param {(place: number) => string[]} valuesAt
 */
function patternOf(example, valuesAt) {
  let pattern = "";
  for (let place = Math.min(...places.values()); place < 0; place++) {
    pattern += roleAt(place) || (valuesAt(place).length === 1 ? example.at(place) : "*");
  }
  return pattern;
}

/**
 * Gives the words directions, clockwise from north. Four or fewer get the sides.
 * @param {string[]} words
 */
function roundTheCompass(words) {
  const step = words.length <= 4 ? 2 : 1;
  return Object.fromEntries(words.map((word, index) => [DIRECTIONS[index * step], word]));
}

// The Themes tab, where the user picks a theme's colours beside the art that they change.

import { button, dimText, div, html } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { searchMatcher } from "../shared/text.js";
import { withKey } from "../shared/ui-state.js";
import { menu, preferences, routeHash, sidePanel, spriteSearchBox } from "../preview/controls.js";
import { thumbnail } from "../preview/thumbnail.js";
import { rerender } from "../preview/updates.js";
import { edit, keyChange, state } from "./connection.js";
import { nameForm, numberInput, own, row } from "./fields.js";
import { tokenMaker } from "./token-maker.js";

/** @import { Art } from "../preview/art.js" */
/** @import { MenuOption } from "../preview/types.js" */
/** @import { ThemeTable, Value } from "./types.js" */

const PICTURE_SIZE = 110;

/** The name of the sprite whose colours are offered for a new token. */
let sampled = "";

/**
 * @param {Art} art
 * @param {string} chosen
 */
export function themeView(art, chosen) {
  const names = Object.keys(state.settings.themes ?? {});
  const name = names.includes(chosen)
    ? chosen
    : (names.find((other) => other !== "default") ?? names[0]);
  if (name) preferences.theme = name;

  const results = withKey("themed", div("scroll"));
  function showCards() {
    const matchesSearch = searchMatcher(preferences.search);
    const indices = art.sprites.findIndices((sprite) => matchesSearch(sprite));
    // A terrain has dozens of tiles that look alike, so they go last.
    const isTile = (/** @type {number} */ index) => Number(art.sprites.roleAt(index) === "tile");
    indices.sort((first, second) => isTile(first) - isTile(second));
    const cards = div("pictures");
    const options = { key: `themed:${preferences.search}`, container: cards, initialCount: 96 };
    results.replaceChildren(
      cards,
      paginate(options, indices, (index) => spriteButton(art, index)),
    );
  }
  showCards();

  /** @param {string} newName */
  async function create(newName) {
    const isSaved = await edit(`Make the theme ${newName}`, [keyChange(["themes", newName], {})]);
    if (isSaved) location.hash = routeHash("themes", newName);
    return isSaved;
  }

  /** @type {MenuOption[]} */
  const options = names.map((other) => [other, other]);
  const toolbar = div(
    "bar",
    spriteSearchBox(showCards),
    name
      ? menu("Theme", options, name, (other) => (location.hash = routeHash("themes", other)))
      : "",
    nameForm("New theme's name", "Make a theme", create, (other) => names.includes(other)),
  );
  const table = name ? own(state.settings.themes, name) : undefined;
  const panel = sidePanel(
    "theme",
    ...(table
      ? themeControls(name, table)
      : [dimText("A theme is another look for the same art. Name one above.")]),
    ...tokenMaker(art, art.sprites.named(sampled)),
  );
  return [toolbar, div("split", results, panel)];
}

/**
 * @param {Art} art
 * @param {number} index
 */
function spriteButton(art, index) {
  const sprite = art.sprites.at(index);
  const picture = thumbnail(art, [sprite], { zoom: 0, fitSize: PICTURE_SIZE, showGuides: false });
  function sample() {
    sampled = sprite.name;
    rerender();
  }
  const properties = {
    className: "well",
    title: sprite.name,
    ariaLabel: sprite.name,
    ariaPressed: String(sampled === sprite.name),
  };
  return Object.assign(button(`sample:${sprite.name}`, sample, picture), properties);
}

/**
 * @param {string} name
 * @param {ThemeTable} table
 */
function themeControls(name, { tokens, multiply, saturation = 100 }) {
  /** @type {(path: string[], value: Value | null) => void} */
  const set = (path, value) =>
    void edit(`Recolour ${name}`, [keyChange(["themes", name, ...path], value)]);

  /** @type {(label: string, path: string[], isSet: boolean) => HTMLElement | string} */
  function resetButton(label, path, isSet) {
    const ariaLabel = `Reset ${label}`;
    return isSet
      ? Object.assign(
          button(ariaLabel, () => set(path, null), "↺"),
          { ariaLabel, title: ariaLabel },
        )
      : "";
  }

  const tokenRows = Object.entries(state.settings.palette ?? {}).map(([token, drawn]) => {
    const value = own(tokens, token);
    const path = ["tokens", token];
    const ramp = Array.isArray(value) ? value : drawn;
    const middle = typeof value === "string" ? value : ramp[Math.floor(ramp.length / 2)];
    // A ramp that is made from its middle has no shades in the settings to show.
    const shades =
      typeof value === "string"
        ? []
        : ramp.map((colour, index) =>
            colourInput(
              `Shade ${index + 1} of ${token}`,
              colour,
              (picked) => set(path, ramp.with(index, picked)),
              "shade",
            ),
          );
    return row(
      token,
      colourInput(`Colour of ${token}`, middle, (picked) => set(path, picked)),
      ...shades,
      resetButton(token, path, value !== undefined),
    );
  });

  return [
    html("h2", {}, name),
    tokenRows.length > 0
      ? dimText("Pick one colour for a material, and it keeps its shading. Or pick each shade.")
      : "",
    ...tokenRows,
    html("h2", {}, tokenRows.length > 0 ? "All other colours" : "All colours"),
    row(
      "Tint",
      colourInput("Tint", multiply ?? "#ffffff", (picked) => set(["multiply"], picked)),
      resetButton("the tint", ["multiply"], multiply !== undefined),
    ),
    row(
      "Saturation",
      numberInput(
        "Saturation",
        saturation,
        { min: 0, max: 1000 },
        (value) => set(["saturation"], value === 100 ? null : value),
        "change",
      ),
      "%",
    ),
    div(
      "group",
      button(
        "delete",
        () => edit(`Delete the theme ${name}`, [keyChange(["themes", name], null)]),
        "Delete the theme",
      ),
    ),
  ];
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(colour: string) => void} onPick
 * @param {string} className
 */
function colourInput(label, value, onPick, className = "") {
  const input = html("input", { type: "color", ariaLabel: label, title: label, value, className });
  input.dataset.savesOnChange = "";
  input.onchange = () => onPick(input.value);
  return withKey(label, input);
}

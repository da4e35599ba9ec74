// Builds a terrain from loose pieces, beside a sandbox that shows the result.

import { button, dimText, div, html } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { pluralize, searchMatcher } from "../shared/text.js";
import { withKey } from "../shared/ui-state.js";
import {
  actionButton,
  checkbox,
  menu,
  preferences,
  routeHash,
  spriteSearchBox,
  viewLink,
} from "../preview/controls.js";
import { terrainView } from "../preview/terrain-view.js";
import { thumbnail } from "../preview/thumbnail.js";
import { Viewport } from "../preview/viewport.js";
import { edit, keyChange, state } from "./connection.js";
import { nameForm, own } from "./fields.js";
import { pieceCard } from "./piece-card.js";
import { sandboxFor } from "./sandbox.js";

/** @import { Art } from "../preview/art.js" */
/** @import { Grid, MenuOption } from "../preview/types.js" */
/** @import { TerrainTable, Value } from "./types.js" */

const SLOT_PICTURE_SIZE = 44;
const CARDS_PER_PAGE = 36;

/** @type {MenuOption[]} */
const JOINS = [
  ["none", "Not at all: plain ground"],
  ["sides", "By their sides: roads"],
  ["corners", "By their corners: coasts"],
  ["blob", "By both: streets and walls"],
  ["overlay", "As overlays: diagonals"],
];

let newJoins = "none";
/** What the buttons on the pieces set. @type {"at" | "raised"} */
let marking = "at";
let showsOnlyPieces = false;

/**
 * Creates the Terrains tab. With no name, it is the preview's, with a bar that leads to the builder.
 * @param {Art} art
 * @param {string} name
 */
export function terrainEditor(art, name) {
  const { grid } = art;
  if (!grid) return [html("p", {}, "A terrain needs ", viewLink("grid", "", "a grid"), ".")];
  const isOfSheet = art.tiling.terrains.some((terrain) => terrain.name === name);
  const table = own(state.settings.terrains, name) ?? (isOfSheet ? {} : undefined);
  const bar = terrainBar(art, name);
  if (table) return [...builder(art, grid, name, table), bar];
  const hint = div(
    "viewport empty",
    dimText("There are no terrains yet. Name one below, and then click its pieces."),
  );
  return [...(art.tiling.terrains.length > 0 ? terrainView(art) : [hint]), bar];
}

/** @param {Art} art */
function terrainNames(art) {
  const built = art.tiling.terrains.map(({ name }) => name);
  return [...new Set([...built, ...Object.keys(state.settings.terrains ?? {})])].sort();
}

/**
 * Creates the bar that opens a terrain in the builder, or makes a new one.
 * @param {Art} art
 * @param {string} current
 */
function terrainBar(art, current) {
  const names = terrainNames(art);
  /** @param {string} name */
  async function create(name) {
    const isSaved = await edit(`Make the terrain ${name}`, [
      keyChange(["terrains", name], { joins: newJoins }),
    ]);
    if (isSaved) location.hash = routeHash("terrains", name);
    return isSaved;
  }
  /** @type {MenuOption[]} */
  const options = [
    ["", "None: paint them all"],
    ...names.map((name) => /** @type {MenuOption} */ ([name, name])),
  ];
  return div(
    "bar actions",
    menu("Build", options, current, (name) => (location.hash = routeHash("terrains", name))),
    menu("A new terrain's pieces join", JOINS, newJoins, (joins) => (newJoins = joins)),
    nameForm("New terrain's name", "Make a terrain", create, (name) => names.includes(name)),
  );
}

/**
 * @param {Art} art
 * @param {Grid} grid
 * @param {string} name
 * @param {TerrainTable} table It has no `joins` if the terrain is drawn on a sheet.
 */
function builder(art, grid, name, table) {
  /** @type {(key: string, value: Value | null) => void} */
  const setKey = (key, value) =>
    void edit(`Change ${name}`, [keyChange(["terrains", name, key], value)]);
  /** @type {(names: string[]) => MenuOption[]} */
  const orNothing = (names) => [
    ["", "Nothing"],
    ...names.map((other) => /** @type {MenuOption} */ ([other, other])),
  ];

  const toolbar = div("bar", html("h2", {}, name));
  if (table.joins) {
    const others = terrainNames(art).filter((other) => other !== name);
    const fallbacks = new Set([...usedNames(table), ...(table.fallback ? [table.fallback] : [])]);
    toolbar.append(
      menu("Pieces join", JOINS, table.joins, (joins) => setKey("joins", joins)),
      menu("Over", orNothing(others), table.over ?? "", (over) => setKey("over", over || null)),
      table.over
        ? checkbox("The pieces show it already", table.opaque ?? false, (opaque) =>
            setKey("opaque", opaque || null),
          )
        : "",
      menu("Fallback", orNothing([...fallbacks]), table.fallback ?? "", (piece) =>
        setKey("fallback", piece || null),
      ),
      button(
        "delete",
        () => edit(`Delete ${name}`, [keyChange(["terrains", name], null)]),
        "Delete the terrain",
      ),
    );
  }
  toolbar.append(...missingPieceButtons(name, table));
  return [
    toolbar,
    div("split", piecePanel(art, grid, name, table), resultPanel(art, grid, name, table)),
  ];
}

/**
 * Creates a button for each line of `pieces` or `slopes` whose art is gone. Such a line has no card.
 * @param {string} name
 * @param {TerrainTable} table
 */
function missingPieceButtons(name, table) {
  return /** @type {const} */ (["pieces", "slopes"]).flatMap((key) =>
    Object.keys(table[key] ?? {})
      .filter((glob) => !own(state.pieces?.matches, glob))
      .map((glob) => {
        const title = `Remove the missing ${glob}`;
        return button(
          title,
          () => edit(title, [keyChange(["terrains", name, key, glob], null)]),
          title,
        );
      }),
  );
}

/**
 * Returns the names of the sprites and animations that a terrain lists.
 * @param {TerrainTable} table
 */
function usedNames({ pieces = {}, slopes = {} }) {
  return new Set(
    [...Object.keys(pieces), ...Object.keys(slopes)].flatMap(
      (glob) => own(state.pieces?.matches, glob) ?? [],
    ),
  );
}

/**
 * Creates the searchable list of the art that may become pieces.
 * @param {Art} art
 * @param {Grid} grid
 * @param {string} name
 * @param {TerrainTable} table
 */
function piecePanel(art, grid, name, table) {
  const canContinue = Boolean(table.joins) && table.joins !== "none";
  const canRise = Boolean(art.tiling.made_slopes) && table.joins !== "overlay";
  const shownMarking =
    canContinue && (marking === "at" || !canRise) ? "at" : canRise ? "raised" : "at";
  const results = withKey("pieces", div("scroll"));

  function showCards() {
    const { sprites, animations } = art;
    const all = () => [
      ...animations.keys(),
      ...sprites.names.filter((_, index) => sprites.roleAt(index) === "still"),
    ];
    const names = (showsOnlyPieces ? [...usedNames(table)] : all()).filter(
      searchMatcher(preferences.search),
    );
    const cards = div("cards");
    const options = {
      key: `pieces:${preferences.search}`,
      container: cards,
      initialCount: CARDS_PER_PAGE,
    };
    results.replaceChildren(
      cards,
      paginate(options, names, (piece) => pieceCard(art, grid, name, piece, shownMarking)),
    );
  }
  showCards();

  /** @type {(label: string, value: "at" | "raised") => HTMLElement} */
  const markingButton = (label, value) =>
    actionButton(label, () => (marking = value), { ariaPressed: String(shownMarking === value) });
  const hint =
    shownMarking === "raised"
      ? "Tick the flat pieces. On a slope, click each corner that is raised. For a corner that is two blocks high, raise its neighbours and then Shift-click it."
      : "Click each dot where the terrain continues. Tick a piece that continues nowhere.";
  const bar = div(
    "bar",
    spriteSearchBox(showCards),
    canContinue && canRise
      ? div(
          "group",
          markingButton("Where it continues", "at"),
          markingButton("Raised corners", "raised"),
        )
      : "",
    checkbox("Only its pieces", showsOnlyPieces, (checked) => (showsOnlyPieces = checked)),
    dimText(hint),
  );
  return div("column pieces", bar, results);
}

/**
 * Creates the sandbox, with the terrain's slots under it.
 * @param {Art} art
 * @param {Grid} grid
 * @param {string} name
 * @param {TerrainTable} table
 */
function resultPanel(art, grid, name, table) {
  const slots = own(state.pieces?.slots, name) ?? [];
  const tiles = slots.map(({ at, state, tile }) => {
    const sprite = state === "missing" ? undefined : art.sprites.named(tile);
    const picture = sprite
      ? thumbnail(art, [sprite], { zoom: 0, fitSize: SLOT_PICTURE_SIZE, showGuides: false })
      : "";
    return html(
      "figure",
      { className: `slot ${state}`, title: state },
      div("", picture),
      html("figcaption", {}, at || "–"),
    );
  });
  const counts = ["drawn", "composed", "fallback", "missing"].flatMap((state) => {
    const count = slots.filter((slot) => slot.state === state).length;
    return count > 0 ? [html("span", { className: state }, `${count} ${state}`)] : [];
  });
  const slopes = Object.keys(table.slopes ?? {}).length;
  if (slopes > 0) counts.push(html("span", { className: "drawn" }, pluralize(slopes, "slope")));
  const strip = withKey("slots", div("slots", ...tiles));
  const summary = div("bar slot-counts", ...counts);
  if (art.tiling.terrains.length === 0) {
    return div("column", div("viewport empty", dimText("The result shows here.")), summary, strip);
  }

  const { painting, content } = sandboxFor(art, grid, name, table);
  const viewport = new Viewport(content);
  /** @type {(label: string, lift: 0 | 1) => HTMLElement} */
  const brush = (label, lift) =>
    actionButton(label, () => (painting.state.lift = lift), {
      ariaPressed: String(painting.state.lift === lift),
    });
  if (art.tiling.made_slopes) summary.append(div("group", brush("Paint", 0), brush("Raise", 1)));
  summary.append(viewport.zoomControls());
  return div("column", viewport.element, summary, strip);
}

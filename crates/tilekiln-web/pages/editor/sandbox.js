// The map beside the terrain builder. It starts with a pattern that shows the terrain's slots, can be
// painted, and marks the cells whose tile is composed or missing.

import { DIRECTIONS } from "../preview/animation.js";
import { drawOutlines } from "../preview/drawing.js";
import { floorCorners, minus, plus } from "../preview/geometry.js";
import { paintingContent } from "../preview/painting-canvas.js";
import { Painting } from "../preview/painting.js";
import { state } from "./connection.js";
import { turned } from "./directions.js";
import { own } from "./fields.js";

/** @import { Cell } from "../shared/types.js" */
/** @import { Art } from "../preview/art.js" */
/** @import { Grid } from "../preview/types.js" */
/** @import { Slot, TerrainTable } from "./types.js" */

// prettier-ignore
const PATHS = [
  "............",
  ".#####......",
  ".#.#.#..#...",
  ".#####......",
  ".#.#.#......",
  ".#####......",
  "........#...",
  "........#...",
  "......#####.",
  "........#...",
  "........#...",
  "............",
];

// prettier-ignore
const AREAS = [
  "............",
  ".#####...#..",
  ".#####..#...",
  ".##.##......",
  ".#####.###..",
  ".###........",
  "..#...#####.",
  "..#...#####.",
  "......#####.",
  ".#.#..#####.",
  "..#...#####.",
  "............",
];

/** The cell that is raised to show a terrain's slopes. Both patterns have the terrain around it. @type {Cell} */
const HILL = [8, 8];

/** The directions of the four cells around a corner, in the order of the dual grid's steps. */
const CORNER_CELLS = ["nw", "ne", "se", "sw"];

/** @type {{ key: string, painting: Painting } | undefined} */
let sandbox;

/**
 * Returns the sandbox's painting. It starts again when something that decides its pattern changes.
 * @param {Art} art
 * @param {string} name
 * @param {TerrainTable} table
 */
function paintingFor({ tiling }, name, { joins, over = "", slopes }) {
  const hasHill = Boolean(slopes && tiling.made_slopes);
  const key = JSON.stringify([name, joins, over, hasHill]);
  if (sandbox?.key !== key) {
    const pattern = joins === "sides" || joins === "overlay" ? PATHS : AREAS;
    const cells = [...pattern.join("")].map((symbol) =>
      symbol === "#" || joins === "none" ? name : over,
    );
    sandbox = { key, painting: new Painting(tiling, cells) };
    if (hasHill) sandbox.painting.relief.flatten(HILL, 1);
  }
  const { painting } = sandbox;
  // A terrain comes and goes with its first piece, which must not be taken for a rename.
  painting.state.names = [];
  painting.setTiling(tiling);
  painting.state.brush = name;
  return painting;
}

/**
 * @param {Art} art Art that has at least one terrain.
 * @param {Grid} grid
 * @param {string} name
 * @param {TerrainTable} table
 */
export function sandboxFor(art, grid, name, table) {
  const painting = paintingFor(art, name, table);
  const content = paintingContent(art, grid, painting);
  const { paintGuides } = content;
  const slots = own(state.pieces?.slots, name) ?? [];
  content.paintGuides = (context, visible) => {
    for (const { position, at } of tilePlaces(painting, name, table.joins ?? "")) {
      const kind = markOf(slots.find((slot) => slot.at === at));
      if (!kind) continue;
      const heights = table.joins === "corners" ? [0] : painting.relief.cornersOf(position);
      const corners = floorCorners(grid, position).map((corner, index) =>
        minus(corner, [0, heights[index % heights.length] * grid.block_px]),
      );
      drawOutlines(context, kind, [corners]);
    }
    paintGuides?.(context, visible);
  };
  return { painting, content };
}

/** @param {Slot | undefined} slot */
function markOf(slot) {
  if (!slot || slot.state === "drawn") return undefined;
  return slot.state === "missing" ? "finding" : "composed";
}

/**
 * Returns where each of a terrain's tiles lies, and the directions in which it continues from there.
 * @param {Painting} painting
 * @param {string} name
 * @param {string} joins
 */
function tilePlaces(painting, name, joins) {
  const { blob, dual, terrains } = painting.tiling;
  const joined = terrains.find((terrain) => terrain.name === name)?.joins ?? [];
  /** @type {(cell: Cell) => boolean} */
  const isOwn = (cell) =>
    painting.isInBounds(cell) && painting.state.cells[painting.indexOf(cell)] === name;
  /** @type {(cell: Cell, step: Cell | null) => boolean} */
  const continues = (cell, step) =>
    step !== null &&
    (isOwn(plus(cell, step)) || joined.includes(painting.terrainAt(plus(cell, step))));

  if (joins === "corners") {
    const places = dual.places.map(({ cell }) => ({
      position: minus(cell, [0.5, 0.5]),
      at: CORNER_CELLS.filter((_, index) => continues(cell, dual.steps[index])).join(" "),
    }));
    return places.filter(({ at }) => at !== "");
  }
  const allowed = own(state.pieces?.directions, joins) ?? [];
  return blob.places
    .filter(({ cell }) => isOwn(cell))
    .map(({ cell }) => {
      const around = DIRECTIONS.filter(
        (direction, index) => allowed.includes(direction) && continues(cell, blob.steps[index]),
      );
      const counts = (/** @type {string} */ direction) =>
        allowed.length < DIRECTIONS.length ||
        direction.length === 1 ||
        [-1, 1].every((eighths) => around.includes(turned(direction, eighths)));
      return { position: cell, at: around.filter(counts).join(" ") };
    });
}

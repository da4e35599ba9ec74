// The grid's eight directions, and how they look on the screen.

import { DIRECTIONS } from "../preview/animation.js";
import { cellToPixel } from "../preview/geometry.js";

/** @import { Cell } from "../shared/types.js" */
/** @import { Art } from "../preview/art.js" */

/** The directions on the screen, clockwise from the right. */
const SCREEN_DIRECTIONS = [
  "→ right",
  "↘ down and right",
  "↓ down",
  "↙ down and left",
  "← left",
  "↖ up and left",
  "↑ up",
  "↗ up and right",
];

/**
 * Returns the step to the neighbour in a direction, on a grid of four-sided cells.
 * @param {string} direction
 * @returns {Cell}
 */
export function squareStep(direction) {
  /** @type {(less: string, more: string) => number} */
  const along = (less, more) => Number(direction.includes(more)) - Number(direction.includes(less));
  return [along("w", "e"), along("n", "s")];
}

/**
 * Returns the step to the neighbour in a direction on the project's grid, which may be of hexagons.
 * @param {Art} art
 * @param {string} direction
 */
export function stepToward({ tiling }, direction) {
  return tiling.blob.steps[DIRECTIONS.indexOf(direction)] ?? squareStep(direction);
}

/**
 * Names a direction as the settings do and as it looks, such as "n: ↗ up and right".
 * @param {Art} art
 * @param {string} direction
 */
export function describeDirection({ grid }, direction) {
  // Hexagons name their directions as they are on the screen.
  const [x, y] =
    grid && !grid.hexagon ? cellToPixel(grid, squareStep(direction)) : squareStep(direction);
  const eighths = Math.round((4 * Math.atan2(Math.sign(y), Math.sign(x))) / Math.PI);
  return `${direction}: ${SCREEN_DIRECTIONS.at(eighths)}`;
}

/**
 * Returns the direction that is some eighths of a turn clockwise from another.
 * @param {string} direction
 * @param {number} eighths
 */
export function turned(direction, eighths) {
  return /** @type {string} */ (DIRECTIONS.at((DIRECTIONS.indexOf(direction) + eighths) % 8));
}

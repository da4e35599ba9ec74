// The hills of the painting in the Terrains tab: a height at each corner, shared by the cells around
// it. The corners on the map's edge stay on the floor, so there are no cliffs.

import { plus } from "./geometry.js";

/** @import { Cell, Pair } from "../shared/types.js" */

/**
 * The steps from a cell to its corners, clockwise from the north-west.
 * @type {Pair[]}
 */
const CORNER_STEPS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

export class Relief {
  /**
   * @param {Pair} size The size of the map, in cells.
   * @param {number[]} heights The height of each corner in blocks, in row-major order. Edits change
   *   this array. A missing entry is 0.
   */
  constructor(size, heights) {
    this.size = size;
    this.heights = heights;
  }

  get isFlat() {
    return !this.heights.some(Boolean);
  }

  /** @param {Pair} corner */
  indexOf([x, y]) {
    return y * (this.size[0] + 1) + x;
  }

  /**
   * Returns the greatest height that a corner can have: its distance from the map's edge.
   * @param {Pair} corner
   */
  limitAt([x, y]) {
    return Math.max(0, Math.min(x, y, this.size[0] - x, this.size[1] - y));
  }

  /**
   * Returns the heights of a cell's corners, clockwise from the north-west.
   * @param {Cell} cell
   */
  cornersOf(cell) {
    return CORNER_STEPS.map((step) => plus(cell, step)).map((corner) =>
      this.limitAt(corner) === 0 ? 0 : (this.heights[this.indexOf(corner)] ?? 0),
    );
  }

  /**
   * Returns the height of a cell's lowest corner, and the name of its slope in the lookup tables,
   * which is "0000" for a level cell.
   * @param {Cell} cell
   */
  shapeOf(cell) {
    const corners = this.cornersOf(cell);
    const base = Math.min(...corners);
    return { base, slope: corners.map((height) => height - base).join("") };
  }

  /**
   * Makes a cell level at a height, or as near to that as the map's edge allows. The corners around
   * it follow, as they do in the runtime.
   * @param {Cell} cell
   * @param {number} height
   */
  flatten([cellX, cellY], height) {
    for (let y = 0; y <= this.size[1]; y++) {
      for (let x = 0; x <= this.size[0]; x++) {
        const distance = Math.max(cellX - x, x - cellX - 1, cellY - y, y - cellY - 1);
        const index = this.indexOf([x, y]);
        const raised = Math.max(this.heights[index] ?? 0, height - distance);
        this.heights[index] = Math.min(raised, height + distance, this.limitAt([x, y]));
      }
    }
  }
}

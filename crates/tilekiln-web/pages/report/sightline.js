// The figure for an occlusion finding: an isometric diagram of the map around a hidden cell, with
// the tall cells drawn as blocks. In the diagram's units, a cell is 4 wide and 2 high.

import { div, html } from "../shared/elements.js";
import { boundingRect, expandRect, polygonPath } from "../shared/geometry.js";
import { PANEL_SIZE, panel, svgPath } from "./drawing.js";

/** @import { Cell, Pixel } from "../shared/types.js" */
/** @import { Sightline } from "./types.js" */

/** Taller cells are drawn only this many blocks high, so that they do not cover the diagram. */
const MAX_DRAWN_BLOCKS = 2;
/** The height of one block, in the diagram's units. */
const BLOCK_HEIGHT = 0.8;
/** The largest zoom of the diagram, in CSS pixels per unit. */
const MAX_ZOOM = 16;

/**
 * Creates the diagram and its caption.
 * @param {Sightline} sightline
 */
export function sightlineFigure({ origin, heights, hidden, occluders, depth }) {
  const cells = heights.flatMap((row, y) => row.map((_, x) => /** @type {Cell} */ ([x, y])));
  const floors = cells.map((cell) => diamond(cell));
  const tallCells = cells.filter(([x, y]) => heights[y][x] > 0);
  // Sort back to front, so that nearer blocks are drawn over farther ones.
  tallCells.sort((a, b) => a[0] + a[1] - (b[0] + b[1]));
  const occluderKeys = new Set(occluders.map(String));

  const shapes = [svgPath("floor", polygonPath(floors))];
  for (const [x, y] of tallCells) {
    const className = occluderKeys.has(String([x, y])) ? "occluder" : "tall";
    shapes.push(svgPath(className, polygonPath(blockFaces([x, y], heights[y][x]))));
  }
  shapes.push(svgPath("hidden-cell", polygonPath([diamond(hidden)])));

  const area = expandRect(boundingRect(floors.flat()), 2);
  const zoom = Math.min((2 * PANEL_SIZE) / area[2], MAX_ZOOM);
  /** @type {(cell: Cell) => string} */
  const mapCoordinates = ([x, y]) => `(${origin[0] + x}, ${origin[1] + y})`;
  const title = `Cells ${mapCoordinates([0, 0])} to ${mapCoordinates(cells[cells.length - 1])}`;
  const undrawn = depth - occluders.length;
  const undrawnNote = undrawn > 0 ? `, and ${undrawn} beyond this part` : "";
  return html(
    "figure",
    { className: "stack" },
    div("panels", panel(title, area, shapes, zoom)),
    html(
      "figcaption",
      {},
      html("span", { className: "hidden-cell" }, `◆ the cell ${mapCoordinates(hidden)}`),
      html("span", { className: "occluder" }, `◆ what hides it${undrawnNote}`),
      html("span", { className: "tall" }, "◆ other tall cells"),
    ),
  );
}

/**
 * Returns the top, right, bottom and left corners of a cell's diamond.
 * @param {Cell} cell
 * @param {number} elevation How far above the floor the diamond is.
 * @returns {Pixel[]}
 */
function diamond([x, y], elevation = 0) {
  const centreX = 2 * (x - y);
  const centreY = x + y - elevation;
  return [
    [centreX, centreY - 1],
    [centreX + 2, centreY],
    [centreX, centreY + 1],
    [centreX - 2, centreY],
  ];
}

/**
 * Returns the three visible faces of a block on a cell: its right side, its left side and its top.
 * @param {Cell} cell
 * @param {number} blocks The cell's height in blocks.
 */
function blockFaces(cell, blocks) {
  const top = diamond(cell, BLOCK_HEIGHT * Math.min(blocks, MAX_DRAWN_BLOCKS));
  const [, topRight, topFront, topLeft] = top;
  const [, floorRight, floorFront, floorLeft] = diamond(cell);
  return [
    [topRight, floorRight, floorFront, topFront],
    [topLeft, floorLeft, floorFront, topFront],
    top,
  ];
}

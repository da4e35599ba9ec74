// Converts between a sheet's `slice` key and the grids of cells that the Sheets tab shows.

import { pairsEqual } from "../preview/geometry.js";

/** @import { Pair, Rect } from "../shared/types.js" */
/** @import { CellGrid, Value } from "./types.js" */

/** A larger offset is written as an `origin`, and not as a `margin` around the sheet. */
const MAX_MARGIN = 8;

/**
 * Applies a function to each axis.
 * @param {(axis: number) => number} along
 * @returns {Pair}
 */
export function byAxis(along) {
  return [along(0), along(1)];
}

/**
 * Reads the value of a `slice` key, other than "footprint" and false.
 * @param {any} slice
 * @param {Pair} sheet The sheet's size.
 * @returns {CellGrid[]}
 */
export function parseSlice(slice, sheet) {
  const tables = typeof slice[0] === "number" ? [{ size: slice }] : [slice].flat();
  /** @type {(value: number | Pair) => Pair} */
  const pair = (value) => (typeof value === "number" ? [value, value] : value);
  return tables.map(({ size, count, origin = [0, 0], margin = 0, spacing = 0, ...otherKeys }) => {
    const [edge, gap] = [pair(margin), pair(spacing)];
    const shared = (/** @type {number} */ axis) =>
      Math.floor((sheet[axis] - origin[axis] - 2 * edge[axis] + gap[axis]) / count[axis]) -
      gap[axis];
    return {
      origin: byAxis((axis) => origin[axis] + edge[axis]),
      size: size ?? byAxis(shared),
      spacing: gap,
      count,
      otherKeys,
    };
  });
}

/**
 * Returns the shortest value of a `slice` key for these grids.
 * @param {CellGrid[]} grids
 * @param {Pair} sheet
 * @returns {Value}
 */
export function sliceValue(grids, sheet) {
  const tables = grids.map((grid) => {
    const {
      origin,
      size,
      spacing,
      otherKeys: { name, ...otherKeys },
    } = grid;
    const isMargin = origin[0] === origin[1] && origin[0] <= MAX_MARGIN;
    const count = countOf(grid, sheet);
    const fillsSheet = pairsEqual(
      sheet,
      byAxis((axis) => origin[axis] + count[axis] * (size[axis] + spacing[axis]) - spacing[axis]),
    );
    // JSON leaves out the keys that are undefined.
    return {
      name,
      origin: isMargin ? undefined : origin,
      size,
      margin: (isMargin && origin[0]) || undefined,
      spacing: spacing[0] === spacing[1] ? spacing[0] || undefined : spacing,
      // With no count, the sheet can grow, but whatever is left over must be clear.
      count: fillsSheet ? undefined : count,
      ...otherKeys,
    };
  });
  if (tables.length > 1) return tables;
  const hasOnlySize = Object.values(tables[0]).filter((value) => value !== undefined).length === 1;
  return hasOnlySize ? tables[0].size : tables[0];
}

/**
 * Returns a grid's columns and rows: those that were chosen, or else as many as fit.
 * @param {CellGrid} grid
 * @param {Pair} sheet
 */
export function countOf({ origin, size, spacing, count }, sheet) {
  return (
    count ??
    byAxis((axis) =>
      Math.max(
        1,
        Math.floor((sheet[axis] - origin[axis] + spacing[axis]) / (size[axis] + spacing[axis])),
      ),
    )
  );
}

/**
 * Returns the rectangles of a grid's cells, row by row, up to a limit.
 * @param {CellGrid} grid
 * @param {Pair} sheet
 * @param {number} limit
 * @returns {Rect[]}
 */
export function cellRects(grid, sheet, limit) {
  const { origin, size, spacing } = grid;
  const [columns, rows] = countOf(grid, sheet);
  return Array.from({ length: Math.min(columns * rows, limit) }, (_, index) => {
    const cell = [index % columns, Math.floor(index / columns)];
    return [...byAxis((axis) => origin[axis] + cell[axis] * (size[axis] + spacing[axis])), ...size];
  });
}

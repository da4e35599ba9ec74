// Vector arithmetic, rectangles, and conversions between grid cells and pixels.

/** @import { Cell, Pair, Pixel, Rect } from "../shared/types.js" */
/** @import { Grid, Sprite } from "./types.js" */

/**
 * @param {Pair} a
 * @param {Pair} b
 * @returns {Pair}
 */
export function plus(a, b) {
  return [a[0] + b[0], a[1] + b[1]];
}

/**
 * @param {Pair} a
 * @param {Pair} b
 * @returns {Pair}
 */
export function minus(a, b) {
  return [a[0] - b[0], a[1] - b[1]];
}

/**
 * @param {Pair} pair
 * @param {number} factor
 * @returns {Pair}
 */
export function times([x, y], factor) {
  return [x * factor, y * factor];
}

/**
 * Rounds both coordinates to the nearest integer. Halves round up.
 * @param {Pair} pair
 * @returns {Pair}
 */
export function rounded([x, y]) {
  return [Math.floor(x + 0.5), Math.floor(y + 0.5)];
}

/**
 * @param {Pair} a
 * @param {Pair} b
 */
export function pairsEqual(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/**
 * Expresses a point in the basis of two vectors: returns the `[u, v]` for which
 * `u * basis[0] + v * basis[1]` equals the point.
 * @param {[Pair, Pair]} basis
 * @param {Pair} point
 * @returns {Pair}
 */
export function toBasis([[ax, ay], [bx, by]], [x, y]) {
  const determinant = ax * by - ay * bx;
  return times([x * by - y * bx, y * ax - x * ay], 1 / determinant);
}

/**
 * Returns the pixel at the centre of a cell. Fractional coordinates give points between centres.
 * @param {Grid} grid
 * @param {Cell} cell
 */
export function cellToPixel({ steps }, [x, y]) {
  return plus(times(steps[0], x), times(steps[1], y));
}

/**
 * Returns the cell whose floor contains a pixel.
 * @param {Grid} grid
 * @param {Pixel} pixel
 */
export function pixelToCell(grid, pixel) {
  const near = rounded(toBasis(grid.steps, pixel));
  if (!grid.hexagon) return near;
  /** @type {Cell[]} */
  const steps = [
    [0, 0],
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ];
  const cells = steps.map((step) => plus(near, step));
  return cells.find((cell) => isInside(floorCorners(grid, cell), pixel)) ?? near;
}

/**
 * Whether a point lies in a convex polygon whose corners go clockwise on the screen.
 * @param {Pixel[]} corners
 * @param {Pixel} point
 */
export function isInside(corners, point) {
  return corners.every((corner, index) => {
    const side = minus(corners[(index + 1) % corners.length], corner);
    const toPoint = minus(point, corner);
    return side[0] * toPoint[1] >= side[1] * toPoint[0];
  });
}

/**
 * Returns the corners, in pixels, of an area of floor that is centred on a cell.
 * @param {Grid} grid
 * @param {Cell} cell
 * @param {Pair} footprint The size of the area, in cells.
 */
export function floorCorners(grid, cell, footprint = [1, 1]) {
  if (grid.hexagon && pairsEqual(footprint, [1, 1]))
    return grid.hexagon.map((corner) => plus(corner, cellToPixel(grid, cell)));
  const corners = cornersOf([...minus(cell, times(footprint, 0.5)), ...footprint]);
  return corners.map((corner) => cellToPixel(grid, corner));
}

/**
 * Returns the grid lines of a rectangular area of cells. Each line is a list of points, in pixels.
 * @param {Grid} grid
 * @param {Cell} firstCell The area's cell with the smallest coordinates.
 * @param {Pair} size The size of the area, in cells.
 */
export function gridLines(grid, firstCell, [width, height]) {
  if (grid.hexagon) {
    return Array.from({ length: width * height }, (_, index) =>
      floorCorners(grid, plus(firstCell, [index % width, Math.floor(index / width)])),
    );
  }
  const firstCorner = minus(firstCell, [0.5, 0.5]);
  /** @type {(x: number, y: number) => Pixel} */
  const corner = (x, y) => cellToPixel(grid, plus(firstCorner, [x, y]));
  const lines = [];
  for (let x = 0; x <= width; x++) lines.push([corner(x, 0), corner(x, height)]);
  for (let y = 0; y <= height; y++) lines.push([corner(0, y), corner(width, y)]);
  return lines;
}

/**
 * Returns the corners of a rectangle, clockwise from the top left.
 * @param {Rect} rect
 * @returns {Pixel[]}
 */
export function cornersOf([x, y, width, height]) {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

/**
 * @param {Rect} rect
 * @returns {Pixel}
 */
export function centreOf([x, y, width, height]) {
  return [x + width / 2, y + height / 2];
}

/**
 * @param {Rect} rect
 * @param {Pair} point
 */
export function contains([left, top, width, height], [x, y]) {
  return x >= left && y >= top && x < left + width && y < top + height;
}

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function intersects(a, b) {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

/**
 * Returns the rectangle that a sprite's trimmed pixels cover when its anchor is at a position.
 * @param {Sprite} sprite
 * @param {Pixel} position
 * @returns {Rect}
 */
export function spriteBounds(
  { rect: [, , width, height], rotated, offset, anchor },
  position = [0, 0],
) {
  const x = position[0] + offset[0] - anchor[0];
  const y = position[1] + offset[1] - anchor[1];
  // A sprite that is stored rotated in the atlas has its width and height swapped there.
  return rotated ? [x, y, height, width] : [x, y, width, height];
}

/**
 * Returns the two line segments of a + sign.
 * @param {Pixel} centre
 * @param {number} arm How far each line reaches from the centre.
 * @returns {Pixel[][]}
 */
export function crossLines(centre, arm) {
  return [
    [plus(centre, [-arm, 0]), plus(centre, [arm, 0])],
    [plus(centre, [0, -arm]), plus(centre, [0, arm])],
  ];
}

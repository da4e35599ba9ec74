// The geometry that both the report and the preview need.

/** @import { Pixel, Rect } from "./types.js" */

/**
 * Returns the SVG path data that outlines these polygons.
 * @param {Pixel[][]} polygons
 */
export function polygonPath(polygons) {
  return polygons.map((points) => `M${points.join(" ")}Z`).join("");
}

/**
 * Returns the smallest rectangle that contains all the points.
 * @param {Pixel[]} points
 * @returns {Rect}
 */
export function boundingRect(points) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  const left = Math.min(...xs);
  const top = Math.min(...ys);
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

/**
 * Returns the rectangle with a margin added on all four sides.
 * @param {Rect} rect
 * @param {number} margin
 * @returns {Rect}
 */
export function expandRect([x, y, width, height], margin) {
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}

/**
 * Limits a number to the range from `min` to `max`.
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}

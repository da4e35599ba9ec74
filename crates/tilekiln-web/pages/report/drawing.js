// The SVG shapes that the report's figures are made of. Coordinates are in the art's pixels unless
// a comment says otherwise.

import { div, svg } from "../shared/elements.js";
import { polygonPath } from "../shared/geometry.js";

/** @import { Pair, Pixel, Rect } from "../shared/types.js" */
/** @import { EmbeddedImage, Mark } from "./types.js" */

/** The target size of one panel of a figure, in CSS pixels. */
export const PANEL_SIZE = 240;
/** The angle between an arrow's shaft and each side of its head, in radians. */
const ARROWHEAD_ANGLE = 0.6;

/**
 * Returns the zoom, in CSS pixels per art pixel, at which this area fits in a panel.
 * @param {Rect} area
 */
export function zoomToFit([, , width, height]) {
  // A long strip of tiles may be two panels wide, which is the whole width of its card.
  const isStrip = width > 3 * height;
  const zoom = PANEL_SIZE / Math.max(height, isStrip ? width / 2 : width);
  // An integer zoom draws every art pixel at the same size.
  return zoom >= 1 ? Math.floor(zoom) : zoom;
}

/**
 * Creates one panel of a figure: an SVG image of the shapes, with the title under it.
 * @param {string} title
 * @param {Rect} area The area that the panel shows.
 * @param {Node[]} shapes
 * @param {number} zoom
 */
export function panel(title, area, shapes, zoom = zoomToFit(area)) {
  const attributes = {
    role: "img",
    "aria-label": title,
    viewBox: area.join(" "),
    width: area[2] * zoom,
    height: area[3] * zoom,
  };
  return div("", svg("svg", attributes, ...shapes), title);
}

/**
 * @param {string} className
 * @param {string} pathData
 */
export function svgPath(className, pathData) {
  return svg("path", { class: className, d: pathData });
}

/**
 * Creates an SVG image element, moved from the image's own position by an offset.
 * @param {EmbeddedImage} image
 * @param {Pair} offset
 */
export function svgImage({ rect: [x, y, width, height], url }, [dx, dy]) {
  return svg("image", {
    x: x + dx,
    y: y + dy,
    width,
    height,
    href: url,
    preserveAspectRatio: "none",
  });
}

/**
 * Draws a mark's outline, and a cross on its anchor. The expected anchor is a + and the found one
 * is an ×, so that both can be seen when they coincide.
 * @param {"expected" | "found"} kind
 * @param {Mark} mark
 * @param {number} arm How far the cross reaches from its centre along each axis.
 */
export function markPath(kind, { tips, anchor }, arm) {
  let pathData = polygonPath([tips]);
  if (anchor) {
    /** @type {(dx: number, dy: number) => string} */
    const stroke = (dx, dy) => `M${anchor[0] - dx},${anchor[1] - dy}l${2 * dx},${2 * dy}`;
    if (kind === "expected") pathData += stroke(arm, 0) + stroke(0, arm);
    else pathData += stroke(arm, arm) + stroke(arm, -arm);
  }
  return svgPath(kind, pathData);
}

/**
 * Draws an arrow over a dark outline, which keeps it visible on light art.
 * @param {Pixel} from
 * @param {Pixel} to
 * @param {number} headLength
 */
export function arrowPaths(from, to, headLength) {
  const backwards = Math.atan2(from[1] - to[1], from[0] - to[0]);
  let pathData = `M${from}L${to}`;
  for (const angle of [backwards - ARROWHEAD_ANGLE, backwards + ARROWHEAD_ANGLE]) {
    pathData += `M${to}l${headLength * Math.cos(angle)},${headLength * Math.sin(angle)}`;
  }
  return [svgPath("halo", pathData), svgPath("arrow", pathData)];
}

/**
 * Draws the grid lines between the pixels of a magnified area.
 * @param {Rect} area
 */
export function pixelGrid([x, y, width, height]) {
  const columns = Array.from({ length: width }, (_, column) => `M${x + column},${y}v${height}`);
  const rows = Array.from({ length: height }, (_, row) => `M${x},${y + row}h${width}`);
  return svgPath("pixels", [...columns, ...rows].join(""));
}

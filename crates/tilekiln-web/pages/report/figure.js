// The figure for a finding about a sprite. It draws the expected and the found base over the
// sprite, with a magnified view of any misalignment.

import { div, html, svg } from "../shared/elements.js";
import { boundingRect, expandRect } from "../shared/geometry.js";
import { arrowPaths, markPath, panel, pixelGrid, svgImage, zoomToFit } from "./drawing.js";

/** @import { Pair, Rect } from "../shared/types.js" */
/** @import { EmbeddedImage, SpriteFigure } from "./types.js" */

/** The size of an arrowhead and of an anchor's cross, in CSS pixels. */
const MARK_SIZE = 7;

/**
 * Creates the figure and its caption. A sprite that has moved since it was accepted is shown before
 * and after the move.
 * @param {SpriteFigure} figure
 */
export function spriteFigure(figure) {
  const { canvas, image, expected, found, slip: misalignment } = figure;
  const markCorners = [...(expected?.tips ?? []), ...(found?.tips ?? [])];
  const wholeArea = expandRect(boundingRect([[0, 0], canvas, ...markCorners]), 2);
  const detail = misalignment?.detail;

  const rows = [];
  if (misalignment?.has_moved) {
    const whole = div(
      "panels",
      spritePanel(figure, "Before", wholeArea, image, "before"),
      spritePanel(figure, "After", wholeArea, image, "now"),
    );
    const magnified = div("panels");
    if (detail) {
      magnified.append(
        spritePanel(figure, "Before, magnified", ...detail, "before"),
        spritePanel(figure, "After, magnified", ...detail, "now"),
      );
    }
    rows.push(whole, magnified);
  } else {
    const title = `Canvas: ${canvas.join("×")} px`;
    const row = div("panels", spritePanel(figure, title, wholeArea, image, "now"));
    if (detail) row.append(spritePanel(figure, "Magnified", ...detail, "now"));
    rows.push(row);
  }

  const caption = html("figcaption", {});
  if (expected) caption.append(html("span", { className: "expected" }, `━ ${expected.legend}`));
  if (found) caption.append(html("span", { className: "found" }, `╍ ${found.legend}`));
  if (misalignment) caption.append(html("span", { className: "arrow" }, "→ the way to move it"));
  return html("figure", { className: "stack" }, ...rows, caption);
}

/**
 * Creates one panel, which shows an area of the sprite either as it is now or before it moved.
 * @param {SpriteFigure} figure
 * @param {string} title
 * @param {Rect} area
 * @param {EmbeddedImage | null} image
 * @param {"before" | "now"} when
 */
function spritePanel({ canvas, expected, found, slip: misalignment }, title, area, image, when) {
  const markSize = MARK_SIZE / zoomToFit(area);
  const isMagnified = area === misalignment?.detail?.[0];
  /** @type {Pair} */
  let offset = [0, 0];
  if (misalignment && when === "before") {
    // The lock file stores no pixels, so "before" is today's image shifted back to where it was.
    const { from, to } = misalignment;
    offset = [to[0] - from[0], to[1] - from[1]];
  }

  const shapes = [svg("rect", { class: "canvas", width: canvas[0], height: canvas[1] })];
  if (image) shapes.push(svgImage(image, offset));
  if (isMagnified) shapes.push(pixelGrid(area));
  if (expected) shapes.push(markPath("expected", expected, markSize));
  if (when === "now") {
    if (found) shapes.push(markPath("found", found, markSize));
    if (misalignment) shapes.push(...arrowPaths(misalignment.from, misalignment.to, markSize));
  }
  return panel(title, area, shapes);
}

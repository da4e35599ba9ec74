// Small pictures of sprites and animations, for cards and buttons.

import { div, html, svg } from "../shared/elements.js";
import { boundingRect, polygonPath } from "../shared/geometry.js";
import { selectedTheme } from "./controls.js";
import { context2d, drawSprite } from "./drawing.js";
import { cornersOf, crossLines, floorCorners, rounded, spriteBounds } from "./geometry.js";
import { painters, requestRepaint } from "./updates.js";

/** @import { Pixel } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Sprite } from "./types.js" */

/** A tiny sprite is not enlarged beyond this zoom to fill its thumbnail. */
const MAX_FIT_ZOOM = 4;
/** How far the cross on the anchor reaches from its centre, in CSS pixels. */
const ANCHOR_ARM = 4;

/**
 * Creates a thumbnail that shows one of the sprites at a time. It is large enough for any of them,
 * with their anchors on the same point. To save memory, its canvas has pixels only while it is
 * scrolled into view.
 * @param {Art} art
 * @param {Sprite[]} sprites
 * @param {object} options
 * @param {number} options.zoom The zoom, or 0 to fit the thumbnail in `fitSize`.
 * @param {number} options.fitSize The largest width and height when fitting, in CSS pixels.
 * @param {boolean} options.showGuides Whether to draw the anchor and the base over the sprite.
 * @param {(time: number) => Sprite | undefined} spriteAt Returns the sprite to show, given the
 *   milliseconds since the thumbnail came into view.
 */
export function thumbnail(
  art,
  sprites,
  { zoom, fitSize, showGuides },
  spriteAt = () => sprites[0],
) {
  const base = art.grid && showGuides ? floorCorners(art.grid, [0, 0], sprites[0].footprint) : [];
  const bounds = thumbnailBounds(sprites, base);
  const [left, top, width, height] = bounds;
  const fitZoom = Math.min(fitSize / width, fitSize / height, MAX_FIT_ZOOM);
  // From 2× up the zoom is an integer, so that every art pixel has the same size.
  const scale = zoom || (fitZoom >= 2 ? Math.floor(fitZoom) : fitZoom);

  const canvas = html("canvas", { width: 0, height: 0 });
  const guides = svg("svg", { viewBox: bounds.join(" ") });
  if (showGuides) {
    guides.append(
      svg("path", { class: "base", d: base.length > 0 ? polygonPath([base]) : "" }),
      svg("path", { class: "anchor", d: polygonPath(crossLines([0, 0], ANCHOR_ARM / scale)) }),
    );
  }
  const element = div("thumbnail", canvas, guides);
  element.style.width = `${width * scale}px`;
  element.style.height = `${height * scale}px`;

  /** @type {Sprite | undefined} */
  let spriteOnCanvas;
  /** @param {number} time */
  function paint(time) {
    const sprite = spriteAt(time);
    if (!sprite || sprite === spriteOnCanvas) return;
    // The canvas never has more pixels than the art. CSS does any enlarging.
    const resolution = Math.min(scale * devicePixelRatio, 1);
    canvas.width = Math.ceil(width * resolution);
    canvas.height = Math.ceil(height * resolution);
    const context = context2d(canvas);
    context.imageSmoothingQuality = "high";
    context.setTransform(resolution, 0, 0, resolution, -left * resolution, -top * resolution);
    const wasDrawn = drawSprite(context, art, selectedTheme(art), sprite, [0, 0]);
    spriteOnCanvas = wasDrawn ? sprite : undefined;
  }

  const observer = new IntersectionObserver((changes) => {
    if (changes.at(-1)?.isIntersecting) {
      const start = performance.now();
      painters.set(element, () => paint(performance.now() - start));
      requestRepaint();
    } else {
      painters.delete(element);
      canvas.width = 0;
      spriteOnCanvas = undefined;
    }
  });
  observer.observe(element);
  return element;
}

/**
 * Returns the rectangle, relative to the anchor, that holds all the sprites, the base and the
 * anchor itself.
 * @param {Sprite[]} sprites
 * @param {Pixel[]} base The corners of the base's outline, if it is drawn.
 */
function thumbnailBounds(sprites, base) {
  const nonBlank = sprites.filter(({ rect }) => rect[2] > 0);
  const spriteCorners = nonBlank.flatMap((sprite) => cornersOf(spriteBounds(sprite)));
  const anchorCorners = cornersOf([0, 0, 1, 1]);
  return boundingRect([...spriteCorners, ...base, ...anchorCorners].map(rounded));
}

/**
 * Puts an element over a point of a thumbnail.
 * @param {HTMLElement} picture A result of `thumbnail`.
 * @param {Pixel} point The point, relative to the sprite's anchor.
 * @param {HTMLElement} element
 */
export function placeOnThumbnail(picture, [x, y], element) {
  const bounds = /** @type {SVGSVGElement} */ (picture.querySelector("svg")).viewBox.baseVal;
  element.style.left = `${(100 * (x - bounds.x)) / bounds.width}%`;
  element.style.top = `${(100 * (y - bounds.y)) / bounds.height}%`;
  picture.append(element);
}

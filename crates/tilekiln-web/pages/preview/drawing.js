// Draws sprites and outlines on a canvas.

import { html } from "../shared/elements.js";
import { polygonPath } from "../shared/geometry.js";
import { spriteBounds } from "./geometry.js";

/** @import { Pixel, Rect } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Sprite, Style, Theme } from "./types.js" */

/** The style of each kind of outline. Widths are in CSS pixels. */
const OUTLINE_STYLES = {
  grid: { stroke: "#ffffff1c", width: 1 },
  base: { stroke: "#4fe3a0", width: 1.5 },
  volume: { stroke: "#4fe3a080", width: 1 },
  hovered: { stroke: "#ffffff", width: 1.5 },
  selected: { stroke: "#f8b040", width: 2 },
  halo: { stroke: "#000000", width: 4 },
  composed: { stroke: "#f6c453", width: 1.5, fill: "#f6c45326" },
  finding: { stroke: "#ff7a6b", width: 1.5, fill: "#ff7a6b40" },
};

/** @param {HTMLCanvasElement} canvas */
export function context2d(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Draws a sprite with its anchor at a position. Returns false, and draws nothing, if the sprite's
 * atlas page has not loaded yet.
 * @param {CanvasRenderingContext2D} context
 * @param {Art} art
 * @param {Theme} theme
 * @param {Sprite} sprite
 * @param {Pixel} position
 * @param {Style | null} style The transform and the tint that a map applies to the sprite.
 * @param {Pixel[] | null} outline The part of the sprite to draw, relative to its anchor.
 */
export function drawSprite(context, art, theme, sprite, position, style = null, outline = null) {
  const [, , width, height] = sprite.rect;
  if (width === 0) return true;
  const image = art.pageIfLoaded(theme, sprite.page);
  if (!image) return false;
  if (!style && !outline && !sprite.rotated) {
    context.drawImage(image, ...sprite.rect, ...spriteBounds(sprite, position));
    return true;
  }

  context.save();
  if (style) context.transform(...style.axes[0], ...style.axes[1], ...position);
  else context.translate(...position);
  if (outline) context.clip(new Path2D(polygonPath([outline])));
  const [left, top] = spriteBounds(sprite);
  context.translate(left, top);
  // Undo the quarter turn with which the sprite was packed into the atlas.
  if (sprite.rotated) context.transform(0, -1, 1, 0, 0, width);

  // A channel holds data such as normals, not colours, so it is never tinted.
  const tint = theme.is_channel ? undefined : style?.tint;
  if (tint) context.globalAlpha *= tint[3] / 255;
  if (tint && (tint[0] < 255 || tint[1] < 255 || tint[2] < 255)) {
    context.drawImage(tintedCopy(image, sprite.rect, tint), 0, 0);
  } else {
    context.drawImage(image, ...sprite.rect, 0, 0, width, height);
  }
  context.restore();
  return true;
}

/**
 * The results of `tintedCopy`, by atlas page and then by colour and rectangle.
 * @type {WeakMap<HTMLImageElement, Map<string, HTMLCanvasElement>>}
 */
const tintCache = new WeakMap();

/**
 * Returns a canvas that holds a rectangle of an atlas page, multiplied by the tint's colour. The
 * tint's alpha is ignored.
 * @param {HTMLImageElement} image
 * @param {Rect} rect
 * @param {Style["tint"]} tint
 */
function tintedCopy(image, rect, [red, green, blue]) {
  const colour = `rgb(${red} ${green} ${blue})`;
  const key = `${colour}${rect}`;
  const copies = tintCache.get(image) ?? new Map();
  if (!copies.has(key)) {
    const [, , width, height] = rect;
    const context = context2d(html("canvas", { width, height }));
    context.fillStyle = colour;
    context.fillRect(0, 0, width, height);
    context.globalCompositeOperation = "multiply";
    context.drawImage(image, ...rect, 0, 0, width, height);
    // The fill made the whole canvas opaque, so draw the sprite again to restore its transparency.
    context.globalCompositeOperation = "destination-in";
    context.drawImage(image, ...rect, 0, 0, width, height);
    copies.set(key, context.canvas);
    tintCache.set(image, copies);
  }
  return copies.get(key);
}

/**
 * Outlines polygons, with lines that have the same width on screen at any zoom.
 * @param {CanvasRenderingContext2D} context
 * @param {keyof typeof OUTLINE_STYLES} kind
 * @param {Pixel[][]} polygons
 */
export function drawOutlines(context, kind, polygons) {
  const style = OUTLINE_STYLES[kind];
  const path = new Path2D(polygonPath(polygons));
  if ("fill" in style) {
    context.fillStyle = style.fill;
    context.fill(path);
  }
  context.strokeStyle = style.stroke;
  context.lineJoin = "round";
  context.lineWidth = (style.width * devicePixelRatio) / context.getTransform().a;
  context.stroke(path);
}

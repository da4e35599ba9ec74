// Draws a map or a board, and finds the sprite under the pointer. A scene is cut into square
// chunks, each in its own data file, so that only the chunks in view need to be loaded and drawn.

import { html } from "../shared/elements.js";
import { boundingRect, polygonPath } from "../shared/geometry.js";
import { tileFrame } from "./animation.js";
import { context2d, drawSprite } from "./drawing.js";
import {
  contains,
  cornersOf,
  intersects,
  isInside,
  minus,
  rounded,
  spriteBounds,
  times,
  toBasis,
} from "./geometry.js";
import { requestRepaint } from "./updates.js";

/** @import { Pixel, Rect } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Chunk, ContentHash, Scene, Sprite, Stamp, Theme } from "./types.js" */

/**
 * A chunk that is at most this many device pixels wide on screen is drawn from a cached
 * low-resolution image, and not sprite by sprite.
 */
const MAX_CACHED_CHUNK_SIZE = 384;
/**
 * One frame spends about this many milliseconds on rendering cached images, and leaves the rest for
 * later frames.
 */
const CACHE_BUDGET_MS = 12;

/**
 * Lists a chunk's sprites from back to front, by adding up the steps between them.
 * @param {Chunk} chunk
 */
function placedSprites({ steps, placed }) {
  /** @type {[stamp: number, anchorX: number, anchorY: number, cellX: number, cellY: number][]} */
  const sprites = [];
  for (let index = 0; index < placed.length; index += 2) {
    const [, x, y, cellX, cellY] = sprites.at(-1) ?? [0, 0, 0, 0, 0];
    const step = steps[placed[index + 1]];
    sprites.push([placed[index], x + step[0], y + step[1], cellX + step[2], cellY + step[3]]);
  }
  return sprites;
}

/** Draws one scene in one theme. */
export class SceneRenderer {
  /**
   * @param {Art} art
   * @param {Scene} scene
   * @param {Theme} theme
   * @param {(layer: number) => boolean} isLayerVisible
   */
  constructor(art, scene, theme, isLayerVisible) {
    this.art = art;
    this.theme = theme;
    this.isLayerVisible = isLayerVisible;
    this.silhouettesHash = scene.drawing.silhouettes;
    const { bounds, side, contents } = scene.drawing.chunks;
    const [left, top, width] = bounds;
    const columns = Math.ceil(width / side);
    /**
     * The data file of each chunk, and the square of the scene that it covers.
     * @type {{ hash: ContentHash, rect: Rect, cachedImage?: HTMLCanvasElement }[]}
     */
    this.squares = contents.map((hash, index) => {
      const column = index % columns;
      const row = Math.floor(index / columns);
      return { hash, rect: [left + column * side, top + row * side, side, side] };
    });
    this.chunkSize = side;
    /**
     * The run-length encoded opacity mask of each sprite, by name, once the masks have loaded.
     * @type {Map<string, number[]> | undefined}
     */
    this.silhouettes = undefined;
  }

  /**
   * Draws the chunks that intersect the visible area. A chunk that is still loading is skipped.
   * @param {CanvasRenderingContext2D} context
   * @param {Rect} visible
   */
  paint(context, visible) {
    const scale = context.getTransform().a;
    const now = performance.now();
    const visibleSquares = this.squares.filter(({ rect }) => intersects(rect, visible));
    const sizeOnScreen = this.chunkSize * scale;
    const usesCache = sizeOnScreen <= MAX_CACHED_CHUNK_SIZE && visibleSquares.length !== 1;
    // Rounding up to a power of two lets one cached image serve a range of zooms.
    const cacheSize = 2 ** Math.ceil(Math.log2(Math.max(sizeOnScreen, 8)));

    for (const square of visibleSquares) {
      const chunk = this.art.dataIfLoaded(square.hash);
      if (!chunk) continue;
      // Chunks must meet on whole device pixels, or a seam would show between them.
      const snapped = snapToDevicePixels(square.rect, scale);
      if (usesCache) {
        if ((square.cachedImage?.width ?? 0) < cacheSize) {
          if (performance.now() - now > CACHE_BUDGET_MS) requestRepaint();
          else square.cachedImage = this.renderToImage(chunk, square.rect, cacheSize);
        }
        if (square.cachedImage) context.drawImage(square.cachedImage, ...snapped);
      } else {
        context.save();
        context.clip(new Path2D(polygonPath([cornersOf(snapped)])));
        this.paintChunk(context, chunk, visible, (stamp) =>
          tileFrame(this.art, stamp.sprite, now, stamp.animation),
        );
        context.restore();
      }
    }
  }

  /**
   * Renders a chunk, without animation, to a new square canvas. Returns undefined if an atlas page
   * is still loading, so that an incomplete image is never cached.
   * @param {Chunk} chunk
   * @param {Rect} rect The square of the scene that the chunk covers.
   * @param {number} size The width and height of the canvas.
   */
  renderToImage(chunk, rect, size) {
    const context = context2d(html("canvas", { width: size, height: size }));
    context.scale(size / rect[2], size / rect[3]);
    context.translate(-rect[0], -rect[1]);
    const isComplete = this.paintChunk(context, chunk, rect, (stamp) =>
      this.art.sprites.named(stamp.sprite),
    );
    return isComplete ? context.canvas : undefined;
  }

  /**
   * Draws a chunk's sprites from back to front. Returns false if any was left out because its atlas
   * page is still loading.
   * @param {CanvasRenderingContext2D} context
   * @param {Chunk} chunk
   * @param {Rect} visible
   * @param {(stamp: Stamp) => Sprite | undefined} spriteFor Chooses the sprite, or the animation
   *   frame, to draw.
   */
  paintChunk(context, chunk, visible, spriteFor) {
    const { stamps } = chunk;
    const sprites = stamps.map((stamp) =>
      this.isLayerVisible(stamp.layer) ? spriteFor(stamp) : undefined,
    );
    let isComplete = true;
    for (const [stampIndex, x, y] of placedSprites(chunk)) {
      const sprite = sprites[stampIndex];
      if (!sprite) continue;
      // A style may rotate or scale the sprite beyond its plain bounds, so styled sprites are not
      // culled.
      const { style, outline } = stamps[stampIndex];
      if (!style && !intersects(spriteBounds(sprite, [x, y]), visible)) continue;
      if (!drawSprite(context, this.art, this.theme, sprite, [x, y], style, outline))
        isComplete = false;
    }
    return isComplete;
  }

  /**
   * Returns the sprites' opacity masks, or undefined while they are loading. The first call starts
   * the load. A page opened from the disk may not read an image's pixels, so hit testing needs
   * these masks.
   * @returns {[name: string, runs: number[]][] | undefined}
   */
  requestSilhouettes() {
    return this.art.dataIfLoaded(this.silhouettesHash);
  }

  /**
   * Returns the frontmost visible sprite that is opaque at a pixel, with its layer, its cell and its anchor.
   * Returns undefined if there is none, or if the data is still loading.
   * @param {Pixel} pixel
   */
  hitTest(pixel) {
    const square = this.squares.find(({ rect }) => contains(rect, pixel));
    /** @type {Chunk | undefined} */
    const chunk = square && this.art.dataIfLoaded(square.hash);
    const silhouettes = this.requestSilhouettes();
    if (!chunk || !silhouettes) return undefined;
    this.silhouettes ??= new Map(silhouettes);

    for (const [stampIndex, x, y, ...cell] of placedSprites(chunk).reverse()) {
      const { sprite: name, style, outline, layer } = chunk.stamps[stampIndex];
      const sprite = this.art.sprites.named(name);
      if (!sprite || !this.isLayerVisible(layer)) continue;
      let fromAnchor = minus(pixel, [x, y]);
      // Undo the map's flip, rotation and scale, as the mask is of the untransformed sprite.
      if (style) fromAnchor = toBasis(style.axes, fromAnchor);
      if (outline && !isInside(outline, fromAnchor)) continue;
      if (isOpaqueAt(spriteBounds(sprite), this.silhouettes.get(name) ?? [], fromAnchor)) {
        return { sprite, layer, cell, anchor: /** @type {Pixel} */ ([x, y]) };
      }
    }
    return undefined;
  }
}

/**
 * Moves each corner of a rectangle to the nearest whole device pixel.
 * @param {Rect} rect
 * @param {number} scale Device pixels per art pixel.
 */
function snapToDevicePixels(rect, scale) {
  const deviceCorners = cornersOf(rect).map((corner) => rounded(times(corner, scale)));
  return boundingRect(deviceCorners.map((corner) => times(corner, 1 / scale)));
}

/**
 * Tests one pixel of a run-length encoded opacity mask.
 * @param {Rect} bounds The rectangle that the mask covers.
 * @param {number[]} runs The lengths of alternating transparent and opaque runs, in row-major
 *   order. The first run is transparent.
 * @param {Pixel} pixel
 */
function isOpaqueAt(bounds, runs, pixel) {
  if (!contains(bounds, pixel)) return false;
  const [left, top, width] = bounds;
  const pixelIndex = Math.floor(pixel[1] - top) * width + Math.floor(pixel[0] - left);
  let runEnd = 0;
  for (let run = 0; run < runs.length; run++) {
    runEnd += runs[run];
    if (pixelIndex < runEnd) return run % 2 === 1;
  }
  return false;
}

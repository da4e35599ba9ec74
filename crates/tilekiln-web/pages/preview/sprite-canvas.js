// The canvas of the sprite view, which draws one sprite on the grid between four neighbours.
// Coordinates are the pixels of the sprite's source image. So when the user moves the anchor, the
// sprite stays still, and the grid and the neighbours move.

import { boundingRect, expandRect } from "../shared/geometry.js";
import { foldersAbove } from "../shared/text.js";
import { selectedTheme } from "./controls.js";
import { drawOutlines, drawSprite } from "./drawing.js";
import {
  cellToPixel,
  cornersOf,
  crossLines,
  floorCorners,
  gridLines,
  minus,
  plus,
  rounded,
  spriteBounds,
  times,
} from "./geometry.js";
import { ARROW_KEYS } from "./gestures.js";

/** @import { Cell } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Grid, Placement, PlacementEditor, Sprite, ViewportContent } from "./types.js" */

/**
 * The direction from the sprite to each neighbour. The first two are behind it, and the last two
 * are in front.
 * @type {Cell[]}
 */
const NEIGHBOUR_DIRECTIONS = [
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, 0],
];
/** How many cells of grid are drawn on each side of the sprite's footprint. */
const GRID_MARGIN = 3;
/** How far the cross on the anchor reaches from its centre, in CSS pixels. */
const ANCHOR_ARM = 10;

/**
 * Returns the viewport content for a sprite. With an editor, dragging and the arrow keys move its anchor.
 * @param {Art} art
 * @param {Sprite} sprite
 * @param {Sprite[]} neighbours One sprite for each of `NEIGHBOUR_DIRECTIONS`, or none.
 * @param {PlacementEditor} [editor]
 * @returns {ViewportContent}
 */
export function spriteContent(art, sprite, neighbours, editor) {
  const { grid } = art;
  const placement = () => editor?.placement() ?? sprite;
  const pointsToShow = [...cornersOf(spriteBounds(sprite, sprite.anchor)), sprite.anchor];
  if (grid) {
    const floor = floorCorners(grid, [0, 0], plus(sprite.footprint, [1, 1]));
    pointsToShow.push(...floor.map((corner) => plus(corner, sprite.anchor)));
  }

  /** @type {ViewportContent} */
  const content = {
    key: `sprite:${sprite.name}`,
    label: editor ? "The sprite. The arrow keys move its anchor" : "The sprite",
    bounds: expandRect(boundingRect(pointsToShow), 4),
    paint(context) {
      const edited = { ...sprite, ...placement() };
      if (grid) drawGrid(context, grid, placement());
      drawNeighbour(context, art, edited, neighbours, 0);
      drawNeighbour(context, art, edited, neighbours, 1);
      drawSprite(context, art, selectedTheme(art), sprite, sprite.anchor);
      // The neighbours in front are translucent, so that they do not hide the sprite.
      context.globalAlpha = 0.3;
      drawNeighbour(context, art, edited, neighbours, 2);
      drawNeighbour(context, art, edited, neighbours, 3);
      context.globalAlpha = 1;
    },
    paintGuides(context) {
      drawOutlines(context, "grid", [cornersOf([0, 0, ...sprite.size])]);
      drawPlacement(context, grid, placement());
    },
  };
  if (!editor) return content;
  const { edit } = editor;

  content.startDrag = (start) => {
    const { anchor } = placement();
    return {
      move: (pixel) => edit({ anchor: plus(anchor, rounded(minus(pixel, start))) }),
      cancel: () => edit({ anchor }),
    };
  };
  content.onKey = ({ key }) => {
    const direction = ARROW_KEYS[key];
    if (!direction) return false;
    edit({ anchor: plus(placement().anchor, direction) });
    return true;
  };
  return content;
}

/**
 * Draws the grid lines under and around the sprite's footprint, which is centred on its anchor.
 * @param {CanvasRenderingContext2D} context
 * @param {Grid} grid
 * @param {Placement} placement
 */
function drawGrid(context, grid, { anchor, footprint }) {
  const size = plus(footprint, [2 * GRID_MARGIN, 2 * GRID_MARGIN]);
  const firstCell = times(minus([1, 1], size), 0.5);
  context.save();
  context.translate(...anchor);
  drawOutlines(context, "grid", gridLines(grid, firstCell, size));
  context.restore();
}

/**
 * Draws one neighbour so that its footprint touches the sprite's. Draws nothing if there is no such
 * neighbour or no grid.
 * @param {CanvasRenderingContext2D} context
 * @param {Art} art
 * @param {Sprite} sprite The sprite, with any edits to its placement.
 * @param {Sprite[]} neighbours
 * @param {number} side An index into `neighbours` and `NEIGHBOUR_DIRECTIONS`.
 */
function drawNeighbour(context, art, sprite, neighbours, side) {
  let neighbour = neighbours[side];
  if (!neighbour || !art.grid) return;
  const { anchor, footprint } = sprite;
  // A copy of the sprite itself shows the user's edits too.
  if (neighbour.name === sprite.name) neighbour = sprite;
  const [distanceX, distanceY] = times(plus(footprint, neighbour.footprint), 0.5);
  const [directionX, directionY] = NEIGHBOUR_DIRECTIONS[side];
  const offset = cellToPixel(art.grid, [directionX * distanceX, directionY * distanceY]);
  drawSprite(context, art, selectedTheme(art), neighbour, plus(anchor, offset));
}

/**
 * Draws a cross on the anchor. If there is a grid, it also outlines the footprint and a box of the
 * sprite's height.
 * @param {CanvasRenderingContext2D} context
 * @param {Grid | null} grid
 * @param {Placement} placement
 */
function drawPlacement(context, grid, { anchor, footprint, blocks, box }) {
  context.save();
  context.translate(...anchor);
  if (grid) {
    const base = floorCorners(grid, [0, 0], footprint);
    const [x0, y0, x1, y1] = box ?? [0, 0, ...footprint];
    const centre = times(minus([x0 + x1, y0 + y1], footprint), 0.5);
    const ground = floorCorners(grid, centre, [x1 - x0, y1 - y0]);
    const top = ground.map((corner) => minus(corner, [0, blocks * grid.block_px]));
    const verticalEdges = ground.map((corner, index) => [corner, top[index]]);
    drawOutlines(context, "volume", [ground, top, ...verticalEdges]);
    drawOutlines(context, "base", [base]);
  }
  const cross = crossLines([0, 0], (ANCHOR_ARM * devicePixelRatio) / context.getTransform().a);
  drawOutlines(context, "halo", cross);
  drawOutlines(context, "selected", cross);
  context.restore();
}

/**
 * Chooses the sprites to draw on the four sides of a sprite.
 * @param {Art} art
 * @param {Sprite} sprite
 * @param {string} mode "none" gives no neighbours, and "itself" gives four copies of the sprite.
 *   "folder" gives the sprites closest to it in name order, from the nearest enclosing folder that
 *   has other sprites.
 * @returns {Sprite[]}
 */
export function chooseNeighbours({ sprites }, sprite, mode) {
  if (mode === "none") return [];
  if (mode === "folder") {
    const ownIndex = sprites.names.indexOf(sprite.name);
    for (const folder of foldersAbove(sprite.name)) {
      // Names are in order, so the nearest ones are on either side of this one.
      const nearby = [1, -1, 2, -2, 3, -3, 4, -4].map((step) => ownIndex + step);
      const others = nearby.filter((index) => sprites.names[index]?.startsWith(folder));
      if (others.length === 0) continue;
      return NEIGHBOUR_DIRECTIONS.map((_, side) => sprites.at(others[side % others.length]));
    }
  }
  return NEIGHBOUR_DIRECTIONS.map(() => sprite);
}

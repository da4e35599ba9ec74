// The canvas of a painting: it draws the terrains, and paints them with the pointer and the keyboard.

import { boundingRect } from "../shared/geometry.js";
import { tileFrame } from "./animation.js";
import { selectedTheme } from "./controls.js";
import { drawOutlines, drawSprite } from "./drawing.js";
import {
  cellToPixel,
  floorCorners,
  minus,
  pixelToCell,
  plus,
  rounded,
  times,
  toBasis,
} from "./geometry.js";
import { ARROW_KEYS } from "./gestures.js";
import { requestRepaint, rerender } from "./updates.js";

/** @import { Cell, Pixel } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Painting } from "./painting.js" */
/** @import { Grid, SlopePart, ViewportContent } from "./types.js" */

/**
 * The highlighted cell, which follows the pointer and the arrow keys.
 * @type {Cell | undefined}
 */
let cursor;

/**
 * Returns the viewport content that draws the painting, and edits it with the pointer and the
 * keyboard.
 * @param {Art} art
 * @param {Grid} grid
 * @param {Painting} painting
 * @returns {ViewportContent}
 */
export function paintingContent(art, grid, painting) {
  const { size, terrains } = art.tiling;
  const tallestTerrain = Math.max(...terrains.map(({ blocks }) => blocks)) * grid.block_px;
  const maxHeight = tallestTerrain + (Math.min(...size) / 2) * grid.block_px;

  /**
   * Returns the height of each corner of a cell's surface, in pixels, clockwise from the north-west.
   * @param {Cell} cell
   */
  function heightsOf(cell) {
    const corners = painting.relief.cornersOf(cell);
    const blocks = terrains[painting.terrainAt(cell)]?.blocks ?? 0;
    const top = blocks > 0 ? corners.map(() => Math.min(...corners) + blocks) : corners;
    return top.map((height) => height * grid.block_px);
  }

  /**
   * Returns the height of the surface, in pixels, under the point that a pixel shows at an elevation.
   * @param {Pixel} pixel
   * @param {number} elevation
   */
  function surfaceUnder(pixel, elevation) {
    const cell = cellUnder(pixel, elevation);
    const [east, south] = plus(
      minus(toBasis(grid.steps, plus(pixel, [0, elevation])), cell),
      [0.5, 0.5],
    );
    const [nw, ne, se, sw] = heightsOf(cell);
    return (nw + (ne - nw) * east) * (1 - south) + (sw + (se - sw) * east) * south;
  }

  /**
   * Returns the cell under a pixel, if the pixel shows a point at this elevation above the floor.
   * @param {Pixel} pixel
   * @param {number} elevation In pixels.
   */
  function cellUnder(pixel, elevation) {
    return pixelToCell(grid, plus(pixel, [0, elevation]));
  }

  /**
   * Returns the elevation of the surface that is visible at a pixel. It follows the line of sight
   * down from the greatest height, until it meets a hill, the top or the side of a tall terrain, or the
   * floor.
   * @param {Pixel} pixel
   */
  function elevationAt(pixel) {
    let elevation = maxHeight;
    while (elevation > 0 && surfaceUnder(pixel, elevation) < elevation) elevation--;
    return elevation;
  }

  /**
   * The elevation of the stroke that is being painted, if there is one.
   * @type {number | undefined}
   */
  let strokeElevation;

  // Dual-grid tiles reach half a cell past each edge of the map, so the floor is one cell larger.
  const centreCell = times(minus(size, [1, 1]), 0.5);
  const [left, top, width, height] = boundingRect(
    floorCorners(grid, centreCell, plus(size, [1, 1])),
  );
  return {
    key: "terrains",
    label: "The map to paint. The arrow keys choose a cell, Space paints it, and Delete erases it",
    bounds: [left, top - tallestTerrain, width, height + tallestTerrain],
    paint(context) {
      const now = performance.now();
      for (const { name, offset, style, outline } of painting
        .tiles(grid)
        .flatMap((tile) => partsOf(tile, painting, grid))) {
        const sprite = tileFrame(art, name, now);
        if (sprite) drawSprite(context, art, selectedTheme(art), sprite, offset, style, outline);
      }
    },
    paintGuides(context) {
      const empty = art.tiling.blob.places.filter(({ cell }) => painting.terrainAt(cell) < 0);
      const emptyFloors = empty.map(({ cell }) => floorCorners(grid, cell));
      drawOutlines(context, "grid", emptyFloors);
      if (!cursor || !painting.isInBounds(cursor)) return;
      const heights = heightsOf(cursor);
      const topFace = floorCorners(grid, cursor).map((corner, index) =>
        minus(corner, [0, heights[index % heights.length]]),
      );
      drawOutlines(context, "halo", [topFace]);
      drawOutlines(context, "hovered", [topFace]);
    },
    onHover(pixel) {
      cursor = pixel && cellUnder(pixel, strokeElevation ?? elevationAt(pixel));
      return "";
    },
    startDrag(start, isRightButton) {
      // A stroke stays at the elevation where it began. Otherwise, painting a tall terrain would
      // raise the surface under the pointer, and the stroke would jump to another cell.
      const elevation = elevationAt(start);
      strokeElevation = elevation;
      const edit = painting.beginEdit();
      let lastCell = cellUnder(start, elevation);
      const apply = strokeFrom(painting, lastCell, isRightButton);
      /** @param {Pixel} pixel */
      function move(pixel) {
        const nextCell = cellUnder(pixel, elevation);
        for (const cell of cellsOnLine(lastCell, nextCell)) apply(cell);
        lastCell = nextCell;
        requestRepaint();
      }
      function end() {
        strokeElevation = undefined;
        edit.commit();
        rerender();
      }
      function cancel() {
        strokeElevation = undefined;
        edit.cancel();
      }

      move(start);
      return { move, end, cancel };
    },
    onKey: ({ key }) => handlePaintKey(painting, key),
  };
}

/**
 * Returns the sprites that draw a tile on its cell's hill, each with its place in pixels.
 * @param {ReturnType<Painting["tiles"]>[number]} tile
 * @param {Painting} painting
 * @param {Grid} grid
 * @returns {({ name: string, offset: Pixel } & Partial<SlopePart>)[]}
 */
function partsOf({ name, terrain, slot, position }, { relief, tiling }, grid) {
  const { base, slope } = relief.isFlat ? { base: 0, slope: "" } : relief.shapeOf(position);
  const lift = base + (terrain.is_lifted ? terrain.blocks : 0);
  const offset = minus(cellToPixel(grid, position), [0, lift * grid.block_px]);
  const parts = terrain.blocks === 0 ? tiling.made_slopes?.[slope] : undefined;
  const made = parts?.map((part) => ({ ...part, name, offset: plus(offset, part.offset) }));
  const drawn = terrain.slopes.find(
    ({ raised, slots }) => raised === slope && slots.includes(slot),
  );
  const shown = drawn ? [{ name: drawn.sprites[0], offset }] : (made ?? [{ name, offset }]);
  if (relief.isFlat || terrain.layers.length > 1 || terrain.is_path) return shown;
  // A copy of the bottom layer, a little lower, fills the seams that slopes open.
  const backing = (made ?? shown).map((part) => ({ ...part, offset: plus(part.offset, [0, 2]) }));
  return [...backing, ...shown];
}

/**
 * Returns the function that applies the chosen brush to each cell of a stroke. A stroke that raises
 * or lowers brings all its cells to one height, which is a block from that of its first.
 * @param {Painting} painting
 * @param {Cell} first
 * @param {boolean} isReversed Whether the stroke erases, or does the opposite of raising or lowering.
 * @returns {(cell: Cell) => void}
 */
function strokeFrom(painting, first, isReversed) {
  const { brush, lift } = painting.state;
  if (lift === 0) return (cell) => painting.setTerrain(cell, isReversed ? "" : brush);
  const corners = painting.relief.cornersOf(first);
  const raises = lift > 0 !== isReversed;
  const height = raises ? Math.min(...corners) + 1 : Math.max(Math.max(...corners) - 1, 0);
  return (cell) => {
    if (painting.isInBounds(cell)) painting.relief.flatten(cell, height);
  };
}

/**
 * Moves the cursor for an arrow key, paints its cell for Space or Enter, and erases its cell for
 * Delete or Backspace. Returns false for any other key.
 * @param {Painting} painting
 * @param {string} key
 */
function handlePaintKey(painting, key) {
  const mapCentre = rounded(times(painting.tiling.size, 0.5));
  const cell = cursor && painting.isInBounds(cursor) ? cursor : mapCentre;
  const direction = ARROW_KEYS[key];
  if (direction) {
    const next = plus(cell, direction);
    cursor = painting.isInBounds(next) ? next : cell;
    return true;
  }

  const isPaintKey = key === " " || key === "Enter";
  const isEraseKey = key === "Delete" || key === "Backspace";
  if (!isPaintKey && !isEraseKey) return false;
  cursor = cell;
  const edit = painting.beginEdit();
  strokeFrom(painting, cell, isEraseKey)(cell);
  edit.commit();
  rerender();
  return true;
}

/**
 * Returns the cells on a straight line, including both ends. The line takes no diagonal steps, so
 * each cell shares an edge with the next and a painted road has no gaps.
 * @param {Cell} from
 * @param {Cell} to
 */
function cellsOnLine(from, to) {
  const [dx, dy] = minus(to, from);
  const cells = [from];
  let stepsX = 0;
  let stepsY = 0;
  while (stepsX < Math.abs(dx) || stepsY < Math.abs(dy)) {
    // Step along the axis whose next cell boundary the line crosses first.
    if ((stepsX + 0.5) * Math.abs(dy) < (stepsY + 0.5) * Math.abs(dx)) stepsX++;
    else stepsY++;
    cells.push(plus(from, [stepsX * Math.sign(dx), stepsY * Math.sign(dy)]));
  }
  return cells;
}

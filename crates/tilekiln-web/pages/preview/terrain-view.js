// The Terrains tab, where the user paints terrains on a small map to try out their autotiling.

import { dimText, div } from "../shared/elements.js";
import { boundingRect } from "../shared/geometry.js";
import { tileFrame } from "./animation.js";
import { actionButton, selectedTheme, sidePanel, themeMenu } from "./controls.js";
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
import { Painting } from "./painting.js";
import { thumbnail } from "./thumbnail.js";
import { requestRepaint, rerender } from "./updates.js";
import { Viewport } from "./viewport.js";

/** @import { Cell, Pixel } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Grid, SlopePart, TileSetChoice, ViewportContent } from "./types.js" */

/** The size of the sample tile on a brush's button, in CSS pixels. */
const SWATCH_SIZE = 40;

/**
 * The painting is created when this tab is first opened, and kept across builds.
 * @type {Painting | undefined}
 */
let currentPainting;
/**
 * The highlighted cell, which follows the pointer and the arrow keys.
 * @type {Cell | undefined}
 */
let cursor;

/**
 * Creates the toolbar, the paintable map and the panel of brushes.
 * @param {Art} art
 */
export function terrainView(art) {
  const { grid, tiling } = art;
  if (!grid || tiling.terrains.length === 0) {
    return [
      dimText(
        "There are no terrains. Give a sheet a terrain layout, or add a [terrains.NAME] section.",
      ),
    ];
  }
  currentPainting ??= new Painting(tiling);
  const painting = currentPainting;
  painting.setTiling(tiling);
  // Every edit ends with a re-render, so saving here saves every edit.
  painting.save();

  const viewport = new Viewport(paintingContent(art, grid, painting));
  const toolbar = div(
    "bar",
    tileSetButtons(painting),
    editButtons(painting),
    themeMenu(art),
    viewport.zoomControls(),
  );
  return [toolbar, div("split", viewport.element, brushPanel(art, painting))];
}

/**
 * Creates the buttons that choose the autotiling scheme.
 * @param {Painting} painting
 */
function tileSetButtons({ state }) {
  /** @type {[TileSetChoice, string][]} */
  const choices = [
    ["own", "As made"],
    ["blob", "Blob"],
    ["dual", "Dual grid"],
  ];
  const buttons = choices.map(([set, label]) =>
    actionButton(label, () => (state.set = set), { ariaPressed: String(state.set === set) }),
  );
  return div("group", ...buttons);
}

/**
 * Creates the Undo, Redo and Clear buttons.
 * @param {Painting} painting
 */
function editButtons(painting) {
  const { state } = painting;
  function clear() {
    const edit = painting.beginEdit();
    state.cells.fill("");
    state.heights.fill(0);
    edit.commit();
  }
  return div(
    "group",
    actionButton("Undo", () => painting.undo(), { ariaDisabled: String(state.undos.length === 0) }),
    actionButton("Redo", () => painting.redo(), { ariaDisabled: String(state.redos.length === 0) }),
    actionButton("Clear", clear),
  );
}

/**
 * Creates the side panel, with a brush for each terrain, an eraser, and the brushes for hills.
 * @param {Art} art
 * @param {Painting} painting
 */
function brushPanel(art, { state }) {
  const { terrains, upward } = art.tiling;
  /** @param {string} name A terrain's name, or "" for the eraser. */
  function brushButton(name) {
    const isChosen = state.lift === 0 && state.brush === name;
    const properties = { className: "brush", ariaPressed: String(isChosen) };
    return actionButton(
      name || "Erase",
      () => Object.assign(state, { brush: name, lift: 0 }),
      properties,
    );
  }
  /** @type {(label: string, lift: -1 | 1) => HTMLElement} */
  const liftButton = (label, lift) =>
    actionButton(label, () => (state.lift = lift), {
      className: "brush",
      ariaPressed: String(state.lift === lift),
    });
  const brushes = upward.map((id) => {
    const { name, blob, pieces } = terrains[id];
    const brush = brushButton(name);
    // The terrain's last tile is the one with the most neighbours, so it makes the best sample.
    const swatch = art.sprites.named((pieces?.variants ?? blob.slots).flat().at(-1) ?? "");
    if (swatch)
      brush.prepend(thumbnail(art, [swatch], { zoom: 0, fitSize: SWATCH_SIZE, showGuides: false }));
    return brush;
  });
  const composed = terrains.find(({ name }) => name === state.brush)?.composed ?? [];
  return sidePanel(
    "terrains",
    ...brushes,
    brushButton(""),
    ...(art.tiling.made_slopes ? [liftButton("Raise", 1), liftButton("Lower", -1)] : []),
    composed.length > 0 ? dimText(`Composed from other pieces: ${composed.join(", ")}.`) : "",
    dimText(
      "Drag to paint; the right button erases, or turns Raise into Lower. Pan with the middle button, Shift or two fingers. By keyboard: the arrows, Space and Delete.",
    ),
  );
}

/**
 * Returns the viewport content that draws the painting, and edits it with the pointer and the
 * keyboard.
 * @param {Art} art
 * @param {Grid} grid
 * @param {Painting} painting
 * @returns {ViewportContent}
 */
function paintingContent(art, grid, painting) {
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
      drawOutlines(context, "hovered", [topFace]);
    },
    onHover(pixel) {
      cursor = pixel && cellUnder(pixel, elevationAt(pixel));
      return "";
    },
    startDrag(start, isRightButton) {
      // A stroke stays at the elevation where it began. Otherwise, painting a tall terrain would
      // raise the surface under the pointer, and the stroke would jump to another cell.
      const elevation = elevationAt(start);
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
        edit.commit();
        rerender();
      }
      move(start);
      return { move, end, cancel: edit.cancel };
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

/**
 * Undoes an edit of the painting for Ctrl+Z, and redoes one for Ctrl+Y or Ctrl+Shift+Z. Cmd works
 * in place of Ctrl. Other keys are ignored.
 * @param {KeyboardEvent} event
 */
export function handleUndoShortcut(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  const key = event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  if (key === "z" && !event.shiftKey) currentPainting?.undo();
  else currentPainting?.redo();
  rerender();
}

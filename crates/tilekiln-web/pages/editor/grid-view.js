// The Grid tab, where the user drags a grid over a tile to find its size. A project with no settings
// starts here.

import { dimText, div, html } from "../shared/elements.js";
import { menu, routeHash, sidePanel } from "../preview/controls.js";
import { drawOutlines } from "../preview/drawing.js";
import { centreOf, floorCorners, gridLines, plus } from "../preview/geometry.js";
import { ARROW_KEYS } from "../preview/gestures.js";
import { requestRepaint } from "../preview/updates.js";
import { Viewport } from "../preview/viewport.js";
import { act, edit, keyChange, query, state } from "./connection.js";
import { LiveForm, mainButton, numberInput, row } from "./fields.js";
import { choosePicture, draggedRect, pictureContent } from "./pictures.js";
import { trialPanel } from "./trial.js";

/** @import { Pair, Pixel } from "../shared/types.js" */
/** @import { Art } from "../preview/art.js" */
/** @import { Grid, MenuOption, ViewportContent } from "../preview/types.js" */
/** @import { GridTable, Picture } from "./types.js" */

/** @type {MenuOption[]} */
const SHAPES = [
  ["isometric", "Isometric"],
  ["square", "Square"],
  ["hexagonal", "Hexagons"],
  ["plain", "None: only pack the art"],
];

/** @type {MenuOption[]} */
const TOPS = [
  ["flat", "Flat"],
  ["pointy", "Pointy"],
];

/**
 * What the user has chosen and not saved. `corner` is where the tile's bounding box starts on the picture.
 * @type {{ shape?: string, tile?: Pair, side?: number, top?: string, corner?: Pixel }}
 */
let unsaved = {};

/**
 * @param {Art | undefined} art
 * @param {string} chosenFile
 */
export function gridView(art, chosenFile) {
  const { list, file, picture, placeholder } = choosePicture("grid", chosenFile);
  /** @type {GridTable | null | undefined} */
  const known = state.has_settings
    ? state.settings.grid
    : query("likely grid", "likely_grid").value;
  const shape =
    unsaved.shape ?? known?.shape ?? (state.has_settings && !known ? "plain" : "isometric");
  /** @type {() => Pair} */
  const tile = () => unsaved.tile ?? known?.tile ?? [64, 32];
  const top = unsaved.top ?? known?.top ?? "flat";
  const side = () => unsaved.side ?? known?.side ?? Math.floor(tile()[top === "flat" ? 0 : 1] / 2);
  const isHexagonal = shape === "hexagonal";
  const hexagon = () => ({ tile: tile(), side: side(), top });

  const trial = trialPanel({
    title: "Change the grid",
    changes() {
      if (
        !state.has_settings ||
        !(unsaved.shape || unsaved.tile || unsaved.side !== undefined || unsaved.top)
      )
        return [];
      if (shape === "plain") return [keyChange(["grid"], null)];
      const shapeChange = unsaved.shape ? [keyChange(["grid", "shape"], shape)] : [];
      const keys = isHexagonal ? hexagon() : { tile: tile(), side: null, top: null };
      return [
        ...shapeChange,
        ...Object.entries(keys).map(([key, value]) => keyChange(["grid", key], value)),
      ];
    },
    discard: () => (unsaved = { corner: unsaved.corner }),
  });
  const form = new LiveForm(() => {
    requestRepaint();
    trial.update();
  });

  const hasSize = shape !== "plain";
  const panel = sidePanel(
    "grid",
    html("h2", {}, state.has_settings ? "The grid" : "Start with the size of a tile"),
    menu("Shape", SHAPES, shape, (value) => (unsaved.shape = value)),
    hasSize
      ? dimText(
          "Choose a picture of flat ground, and drag a box around the top of one tile. The arrow keys move the grid.",
        )
      : "",
    hasSize
      ? form.pair("Tile", { min: 2, max: 2048 }, tile, (value) => (unsaved.tile = value))
      : "",
    isHexagonal ? menu("Top", TOPS, top, (value) => (unsaved.top = value)) : "",
    isHexagonal
      ? row(
          "Side",
          form.number("Side", { min: 0, max: 2048 }, side, (value) => (unsaved.side = value)),
          "px",
        )
      : "",
    state.settings.grid && art?.grid ? blockHeightRow(art.grid) : "",
    state.has_settings
      ? trial.element
      : div(
          "group",
          mainButton("Write the settings", () =>
            start(hasSize ? { [shape]: isHexagonal ? hexagon() : tile() } : shape),
          ),
        ),
  );
  if (!picture) return [div("split", list, placeholder, panel)];

  const content = pictureContent(file, picture, "The picture. The arrow keys move the grid");
  if (hasSize) addGrid(content, picture, () => drawnGrid(shape, hexagon()), tile, form);
  const viewport = new Viewport(content);
  return [
    div("bar", html("h2", {}, file), viewport.zoomControls()),
    div("split", list, viewport.element, panel),
  ];
}

/** @param {Grid} grid */
function blockHeightRow(grid) {
  /** @type {(pixels: number) => void} */
  const save = (pixels) =>
    void edit("Change the height of a block", [keyChange(["grid", "block_px"], pixels)]);
  return row(
    "A block",
    numberInput("Height of a block", grid.block_px, { min: 1, max: 4096 }, save, "change"),
    "px high",
  );
}

/**
 * Writes the first settings, and goes on to the questions that they leave.
 * @param {object | string} grid
 */
async function start(grid) {
  if (
    await act(
      () => ({ start: grid }),
      () => (unsaved = {}),
    )
  ) {
    location.hash = routeHash(state.questions > 0 ? "questions" : "sprites");
  }
}

/**
 * Returns the geometry of a grid that is not yet in the settings.
 * @param {string} shape
 * @param {{ tile: Pair, side: number, top: string }} size
 * @returns {Grid}
 */
function drawnGrid(shape, { tile: [width, height], side, top }) {
  const [x, y, half] = [width / 2, height / 2, side / 2];
  /** @type {(steps: Grid["steps"], hexagon?: Pixel[]) => Grid} */
  const grid = (steps, hexagon) => ({ steps, block_px: 0, hexagon: hexagon ?? null });
  // prettier-ignore
  switch (shape === "hexagonal" ? top : shape) {
    case "isometric":
      return grid([[x, y], [-x, y]]);
    case "flat":
      return grid([[x + half, y], [0, height]], [[-half, -y], [half, -y], [x, 0], [half, y], [-half, y], [-x, 0]]);
    case "pointy":
      return grid([[width, 0], [x, y + half]], [[0, -y], [x, -half], [x, half], [0, y], [-x, half], [-x, -half]]);
    default:
      return grid([[width, 0], [0, height]]);
  }
}

/**
 * Draws a grid over a picture, and lets a drag set its tile.
 * @param {ViewportContent} content
 * @param {Picture} picture
 * @param {() => Grid} currentGrid
 * @param {() => Pair} tile
 * @param {LiveForm} form
 */
function addGrid(content, picture, currentGrid, tile, form) {
  content.paintGuides = (context) => {
    const [width, height] = tile();
    const grid = currentGrid();
    context.translate(...centreOf([...(unsaved.corner ?? [0, 0]), width, height]));
    drawOutlines(context, "volume", gridLines(grid, [-2, -2], [5, 5]));
    drawOutlines(context, "halo", [floorCorners(grid, [0, 0])]);
    drawOutlines(context, "selected", [floorCorners(grid, [0, 0])]);
  };
  content.startDrag = (from) => ({
    move(to) {
      const rect = draggedRect(from, to, picture.size);
      if (!rect) return;
      // The tips of a diamond or a hexagon must fall on whole pixels.
      const isSquare =
        currentGrid()
          .steps.flat()
          .filter((length) => length === 0).length === 2;
      const unit = isSquare ? 1 : 2;
      const [width, height] = [rect[2], rect[3]].map((side) =>
        Math.max(2, unit * Math.round(side / unit)),
      );
      Object.assign(unsaved, { corner: rect.slice(0, 2), tile: [width, height] });
      form.changed();
    },
  });
  content.onKey = ({ key }) => {
    const step = ARROW_KEYS[key];
    if (step) unsaved.corner = plus(unsaved.corner ?? [0, 0], step);
    return Boolean(step);
  };
}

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

/**
 * What the user has chosen and not saved. `corner` is where the tile's bounding box starts on the picture.
 * @type {{ shape?: string, tile?: Pair, corner?: Pixel }}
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

  const trial = trialPanel({
    title: "Change the grid",
    changes() {
      if (!state.has_settings || !(unsaved.shape || unsaved.tile)) return [];
      if (shape === "plain") return [keyChange(["grid"], null)];
      const shapeChange = unsaved.shape ? [keyChange(["grid", "shape"], shape)] : [];
      return [...shapeChange, keyChange(["grid", "tile"], tile())];
    },
    discard: () => (unsaved = { corner: unsaved.corner }),
  });
  const form = new LiveForm(() => {
    requestRepaint();
    trial.update();
  });

  // A first project's hexagons are measured from the art, since they have more to them than a size.
  const hasSize = shape !== "plain" && (shape !== "hexagonal" || state.has_settings);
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
    state.settings.grid && art?.grid ? blockHeightRow(art.grid) : "",
    state.has_settings
      ? trial.element
      : div(
          "group",
          mainButton("Write the settings", () => start(shape, tile)),
        ),
  );
  if (!picture) return [div("split", list, placeholder, panel)];

  const content = pictureContent(file, picture, "The picture. The arrow keys move the grid");
  if (hasSize) addGrid(content, picture, shape, tile, form);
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
 * @param {string} shape
 * @param {() => Pair} tile
 */
async function start(shape, tile) {
  const grid = shape === "isometric" || shape === "square" ? { [shape]: tile() } : shape;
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
 * Draws a grid over a picture, and lets a drag set its tile.
 * @param {ViewportContent} content
 * @param {Picture} picture
 * @param {string} shape
 * @param {() => Pair} tile
 * @param {LiveForm} form
 */
function addGrid(content, picture, shape, tile, form) {
  content.paintGuides = (context) => {
    const [width, height] = tile();
    /** @type {Grid["steps"]} */
    const steps =
      shape === "isometric"
        ? [
            [width / 2, height / 2],
            [-width / 2, height / 2],
          ]
        : [
            [width, 0],
            [0, height],
          ];
    const grid = { steps, block_px: 0, hexagon: null };
    context.translate(...centreOf([...(unsaved.corner ?? [0, 0]), width, height]));
    drawOutlines(context, "volume", gridLines(grid, [-2, -2], [5, 5]));
    drawOutlines(context, "halo", [floorCorners(grid, [0, 0])]);
    drawOutlines(context, "selected", [floorCorners(grid, [0, 0])]);
  };
  content.startDrag = (from) => ({
    move(to) {
      const rect = draggedRect(from, to, picture.size);
      if (!rect) return;
      // A diamond's tips must fall on whole pixels.
      const unit = shape === "isometric" ? 2 : 1;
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

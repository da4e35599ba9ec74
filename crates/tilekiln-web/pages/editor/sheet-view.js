// The Sheets tab, which cuts an image file into sprites.

import { dimText, div, html } from "../shared/elements.js";
import { menu, sidePanel } from "../preview/controls.js";
import { requestRepaint } from "../preview/updates.js";
import { Viewport } from "../preview/viewport.js";
import { byAxis, parseSlice, sliceValue } from "./cell-grids.js";
import { artChange, query, state } from "./connection.js";
import { LiveForm } from "./fields.js";
import { choosePicture, pictureContent } from "./pictures.js";
import { gridTool, newGrid, rectangleTool } from "./sheet-tools.js";
import { trialPanel } from "./trial.js";

/** @import { Pair } from "../shared/types.js" */
/** @import { Art } from "../preview/art.js" */
/** @import { MenuOption } from "../preview/types.js" */
/** @import { Cut, Keys, KeysInEffect } from "./types.js" */

/** @type {MenuOption[]} */
const METHODS = [
  ["whole", "Not at all"],
  ["grids", "By a grid"],
  ["rectangles", "By rectangles"],
  ["packed", "By its packer's file"],
  ["footprint", "By its footprint"],
  ["terrain", "As a terrain"],
];

/**
 * Each file's cut, with the keys that it was read from. It is read again when those change.
 * @type {Map<string, { cut: Cut, keys: string }>}
 */
const cuts = new Map();

/**
 * @param {Art | undefined} art
 * @param {string} chosenFile
 */
export function sheetView(art, chosenFile) {
  const { list, file, picture, placeholder } = choosePicture("sheets", chosenFile);
  /** @type {{ value?: KeysInEffect, error?: string }} */
  const { value: keys, error } = file ? query("keys", { keys: { file } }) : {};
  if (error) placeholder.replaceChildren(html("pre", { className: "dim" }, error));
  if (!picture || !keys) return [div("split", list, placeholder)];

  const keysText = JSON.stringify([keys.slice?.[0], keys.regions?.[0], keys.terrain?.[0]]);
  const known = cuts.get(file);
  const cut = known?.keys === keysText ? known.cut : readCut(keys, picture.size);
  cuts.set(file, { cut, keys: keysText });

  const trial = trialPanel({
    title: `Cut ${file}`,
    changes: () => (cut.isChanged ? [artChange({ file }, keysOf(cut, picture.size, keys))] : []),
    discard: () => cuts.delete(file),
  });
  const form = new LiveForm(() => {
    cut.isChanged = true;
    requestRepaint();
    trial.update();
  });
  /** @type {(field: "method" | "layout") => (value: string) => void} */
  const choose = (field) => (value) =>
    Object.assign(cut, { [field]: value, chosen: 0, isChanged: true });

  const content = pictureContent(
    file,
    picture,
    "The sheet. The arrow keys move the chosen grid or rectangle",
  );
  const methods = METHODS.filter(
    ([method]) => state.pieces || !["footprint", "terrain"].includes(method),
  );
  const panel = sidePanel("sheet", menu("Cut it", methods, cut.method, choose("method")));
  if (keys.ignore?.[0]) panel.append(dimText("The settings leave this file out of the build."));
  if (cut.method === "whole" && art?.maps.length) {
    panel.append(dimText("If this is the tileset of a map, the map cuts it. Leave it as it is."));
  }
  if (cut.method === "grids") panel.append(...gridTool(cut, picture.size, content, form));
  if (cut.method === "rectangles") panel.append(...rectangleTool(cut, picture.size, content, form));
  if (cut.method === "terrain") {
    panel.append(
      menu(
        "Layout",
        (state.pieces?.layouts ?? []).map((name) => [name, name]),
        cut.layout,
        choose("layout"),
      ),
    );
  }
  panel.append(trial.element);

  const viewport = new Viewport(content);
  const title = html(
    "h2",
    {},
    file,
    html("span", { className: "dim" }, ` ${picture.size.join("×")} px`),
  );
  return [div("bar", title, viewport.zoomControls()), div("split", list, viewport.element, panel)];
}

/**
 * Reads how the settings cut a file.
 * @param {KeysInEffect} keys
 * @param {Pair} sheet The sheet's size.
 * @returns {Cut}
 */
function readCut(keys, sheet) {
  const [slice, regions, layout] = [keys.slice?.[0], keys.regions?.[0], keys.terrain?.[0]];
  const tile = state.settings.grid?.tile ?? sheet;
  /** @type {Cut} */
  const cut = {
    method: "whole",
    grids: [newGrid(byAxis((axis) => Math.min(tile[axis], sheet[axis])))],
    regions: [],
    layout: layout ?? state.pieces?.layouts[0] ?? "",
    chosen: 0,
    step: 0,
    isChanged: false,
  };
  if (layout) return { ...cut, method: "terrain" };
  if (slice === "footprint") return { ...cut, method: "footprint" };
  if (slice) return { ...cut, method: "grids", grids: parseSlice(slice, sheet) };
  if (regions === true) return { ...cut, method: "packed" };
  for (const [name, value] of Object.entries(regions || {})) {
    const { rect, ...otherKeys } = Array.isArray(value) ? { rect: value } : value;
    cut.regions.push({ name, rect, otherKeys });
    cut.method = "rectangles";
  }
  return cut;
}

/**
 * Returns the keys that make a cut, and take back any other way of cutting the file.
 * @param {Cut} cut
 * @param {Pair} sheet
 * @param {KeysInEffect} inEffect
 * @returns {Keys}
 */
function keysOf({ method, grids, regions, layout }, sheet, inEffect) {
  // The section that cuts the file may be for other files too, and then must be overridden.
  const isCut = Boolean(inEffect.slice?.[0] || inEffect.regions?.[0]);
  const whole = { slice: isCut || inEffect.slice ? false : null, regions: null, terrain: null };
  const rectangles = regions.map(({ name, rect, otherKeys = {} }) => [
    name,
    Object.keys(otherKeys).length > 0 ? { rect, ...otherKeys } : rect,
  ]);
  if (method === "grids") return { ...whole, slice: sliceValue(grids, sheet) };
  if (method === "footprint") return { ...whole, slice: "footprint" };
  if (method === "packed") return { ...whole, slice: null, regions: true };
  if (method === "terrain") return { ...whole, terrain: layout };
  if (method === "whole" || rectangles.length === 0) return whole;
  return { ...whole, slice: null, regions: Object.fromEntries(rectangles) };
}

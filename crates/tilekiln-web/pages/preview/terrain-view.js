// The Terrains tab, where the user paints terrains on a small map to try out their autotiling.

import { dimText, div } from "../shared/elements.js";
import { actionButton, sidePanel, themeMenu } from "./controls.js";
import { paintingContent } from "./painting-canvas.js";
import { Painting } from "./painting.js";
import { thumbnail } from "./thumbnail.js";
import { rerender, userPause } from "./updates.js";
import { Viewport } from "./viewport.js";

/** @import { Art } from "./art.js" */
/** @import { TileSetChoice } from "./types.js" */

/** The size of the sample tile on a brush's button, in CSS pixels. */
const SWATCH_SIZE = 40;

/**
 * The painting is created when this tab is first opened, and kept across builds.
 * @type {Painting | undefined}
 */
let currentPainting;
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
  // Every edit ends with a re-render, so this saves every edit.
  painting.sync();
  painting.setTiling(tiling);
  painting.sync();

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
    actionButton("Undo painting", () => painting.undo(), {
      ariaDisabled: String(state.undos.length === 0),
    }),
    actionButton("Redo painting", () => painting.redo(), {
      ariaDisabled: String(state.redos.length === 0),
    }),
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
      "Drag to paint; the right button does the opposite. Pan with the middle button, Shift or two fingers. By keyboard: the arrows, Space and Delete.",
    ),
  );
}

/**
 * Undoes or redoes an edit of the painting.
 * @param {"undo" | "redo"} way
 */
export function travelInPainting(way) {
  currentPainting?.[way]();
  rerender();
}

// Another tab has painted.
addEventListener("storage", () => {
  if (currentPainting) userPause().then(rerender);
});

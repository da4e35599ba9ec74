// The Maps tab and the Boards tab. Both show a scene: a Tiled map, or a board from the settings.

import { dimText, div, html } from "../shared/elements.js";
import { boundingRect, expandRect } from "../shared/geometry.js";
import { collapsible } from "../shared/lists.js";
import { pluralize } from "../shared/text.js";
import { SceneRenderer } from "./chunks.js";
import {
  actionButton,
  checkbox,
  menu,
  routeHash,
  selectedTheme,
  sidePanel,
  themeMenu,
  viewLink,
} from "./controls.js";
import { cellsOverCap, depthTable, describeCellContents } from "./depth-table.js";
import { drawOutlines } from "./drawing.js";
import { cellToPixel, contains, floorCorners, minus, pixelToCell } from "./geometry.js";
import { rerender } from "./updates.js";
import { Viewport, moveCamera } from "./viewport.js";

/** @import { Cell, Pixel } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { Grid, MenuOption, Scene, Sprite, ViewportContent } from "./types.js" */

/**
 * A large scene does not start zoomed out to fit, but with tiles about this many CSS pixels wide.
 */
const INITIAL_TILE_WIDTH = 32;

/**
 * What is at a point of a scene: the cell, and the names of the sprite and its layer if a sprite is
 * there. `lift` is how many pixels above the floor that sprite lies, and `drawing` identifies the
 * content of the scene at the time.
 * @typedef {{ cell: Cell, sprite?: string, layer?: string, lift?: number, drawing?: string }} SceneHit
 */

/** Whether the scene is shown in all the themes side by side. */
let showsEveryTheme = false;
/** The name of the scene that each tab showed last, so that returning to the tab shows it again. */
const lastSceneName = { maps: "", boards: "" };
/**
 * The layers that the user has shown or hidden, under the key `SCENE_KEY/LAYER_INDEX`.
 * @type {Map<string, boolean>}
 */
const layerVisibility = new Map();
/**
 * What the user last clicked in each scene, by the scene's key.
 * @type {Map<string, SceneHit>}
 */
const selections = new Map();

/**
 * Creates the view of one scene, with a toolbar and a side panel.
 * @param {Art} art
 * @param {"maps" | "boards"} tab
 * @param {string} name The scene to show. If it is empty, the tab's last scene is shown. If there
 *   is no such scene, the first with errors is shown, or else the first of all.
 */
export function sceneView(art, tab, name) {
  const { grid } = art;
  const scenes = art[tab];
  const wantedName = name || lastSceneName[tab];
  const scene =
    scenes.find((scene) => scene.name === wantedName) ?? scenes.find(hasErrors) ?? scenes[0];
  if (!scene || !grid) {
    const section = tab === "maps" ? "[[maps]]" : "[boards.NAME]";
    return [dimText(`There are no ${tab}. Add a ${section} section to see art in place.`)];
  }
  lastSceneName[tab] = scene.name;
  const key = routeHash(tab, scene.name);

  const allThemes = art.themes.filter((theme) => !theme.is_channel);
  const shownThemes = showsEveryTheme ? allThemes : [selectedTheme(art)];
  const selection = selections.get(key);
  // Once the scene has changed, the sprite that was clicked may no longer be on its cell.
  if (selection && selection.drawing !== drawingKey(scene))
    selections.set(key, { cell: selection.cell });

  /** @type {{ hit?: SceneHit }} */
  const hovered = {};
  const viewports = shownThemes.map((theme) => {
    const renderer = new SceneRenderer(art, scene, theme, (layer) =>
      isLayerVisible(key, scene, layer),
    );
    const title = shownThemes.length > 1 ? theme.name : "";
    return new Viewport(sceneContent(key, grid, scene, renderer, hovered), title);
  });

  const toolbar = div("bar", sceneMenu(tab, scenes, scene));
  if (!showsEveryTheme) toolbar.append(themeMenu(art));
  if (allThemes.length > 1) {
    toolbar.append(
      checkbox("Every theme", showsEveryTheme, (checked) => (showsEveryTheme = checked)),
    );
  }
  // The viewports share one camera, so one set of controls zooms them all.
  toolbar.append(viewports[0].zoomControls());

  /** @type {(cell: Cell) => void} */
  const goToCell = (cell) => {
    selections.set(key, { cell });
    moveCamera(key, cellToPixel(grid, cell));
  };
  const panel = sidePanel(
    key,
    ...sceneSummary(art, scene),
    selectionDetails(scene, selections.get(key)),
    scene.board ? depthTable(key, scene.board, goToCell) : cellsWithFindings(key, scene, goToCell),
    layerCheckboxes(key, scene),
  );
  const viewportGrid = div("viewports", ...viewports.map(({ element }) => element));
  return [toolbar, div("split", viewportGrid, panel)];
}

/** @param {Scene} scene */
function drawingKey({ drawing }) {
  return drawing.chunks.contents.join();
}

/** @param {Scene} scene */
export function hasErrors(scene) {
  return scene.faults.level === "error";
}

/**
 * Returns whether to draw a layer. The user's choice overrides the visibility that is saved in the
 * map.
 * @param {string} key The scene's key.
 * @param {Scene} scene
 * @param {number} layer
 */
function isLayerVisible(key, scene, layer) {
  // A board has no list of layers, and all its sprites are visible.
  const isHiddenInMap = scene.layers[layer]?.[1] ?? false;
  return layerVisibility.get(`${key}/${layer}`) ?? !isHiddenInMap;
}

/**
 * Creates the menu that navigates to another scene of the same tab.
 * @param {"maps" | "boards"} tab
 * @param {Scene[]} scenes
 * @param {Scene} selected
 */
function sceneMenu(tab, scenes, selected) {
  /** @type {MenuOption[]} */
  const options = scenes.map((scene) => [
    scene.name,
    hasErrors(scene) ? `${scene.name} (failed)` : scene.name,
  ]);
  return menu(tab === "maps" ? "Map" : "Board", options, selected.name, (name) => {
    location.hash = routeHash(tab, name);
  });
}

/**
 * Creates a checkbox that shows or hides each layer, with the top layer first. Returns "" if the
 * scene has no layers.
 * @param {string} key The scene's key.
 * @param {Scene} scene
 */
function layerCheckboxes(key, scene) {
  if (scene.layers.length === 0) return "";
  const checkboxes = scene.layers.map(([name], index) =>
    checkbox(
      name,
      isLayerVisible(key, scene, index),
      (checked) => layerVisibility.set(`${key}/${index}`, checked),
      `layer:${index}`,
    ),
  );
  return collapsible(
    "layers",
    "Layers",
    () => [div("stack results", ...checkboxes.toReversed())],
    true,
  );
}

/**
 * Returns the viewport content for a scene in one theme. Hovering describes what is under the
 * pointer, and clicking selects it.
 * @param {string} key The scene's key.
 * @param {Grid} projectGrid
 * @param {Scene} scene
 * @param {SceneRenderer} renderer
 * @param {{ hit?: SceneHit }} hovered What is under the pointer. The viewports of all the themes
 *   share this object, so that they all outline that cell.
 * @returns {ViewportContent}
 */
function sceneContent(key, projectGrid, scene, renderer, hovered) {
  const grid = scene.grid ?? projectGrid;
  const flaggedCells = scene.board ? cellsOverCap(scene.board) : scene.faults.cells;
  const [, , tileWidth] = boundingRect(floorCorners(grid, [0, 0]));
  const { bounds, contents } = scene.drawing.chunks;
  const isLarge = contents.length > 1;

  /**
   * Returns the sprite at a pixel, or else the bare cell there. Returns undefined if there is
   * neither.
   * @param {Pixel} pixel
   * @returns {SceneHit | undefined}
   */
  function hitAt(pixel) {
    const hit = renderer.hitTest(pixel);
    if (hit) {
      const [layer] = scene.layers[hit.layer] ?? [];
      return {
        cell: hit.cell,
        sprite: hit.sprite.name,
        layer,
        lift: liftOf(hit, grid),
        drawing: drawingKey(scene),
      };
    }
    const cell = pixelToCell(grid, pixel);
    return contains([...scene.origin, ...scene.size], cell) ? { cell } : undefined;
  }

  return {
    key,
    label: `${scene.name}. The arrow keys pan, + and - zoom, and 0 fits`,
    bounds,
    minInitialZoom: isLarge ? Math.min(INITIAL_TILE_WIDTH / tileWidth, 1) : 0,
    paint(context, visible) {
      renderer.paint(context, visible);
      // Load the hit-testing masks now. On a touch screen, no hover comes before the first tap.
      renderer.requestSilhouettes();
    },
    paintGuides(context, visible) {
      // The margin includes the cells that are only partly in view.
      const area = expandRect(visible, tileWidth);
      /** @type {(cells: Cell[]) => Pixel[][]} */
      const floorsInView = (cells) =>
        cells
          .filter((cell) => contains(area, cellToPixel(grid, cell)))
          .map((cell) => floorCorners(grid, cell));
      drawOutlines(context, "finding", floorsInView(flaggedCells));
      /** @type {(kind: "selected" | "hovered", hit: SceneHit | undefined) => void} */
      const outline = (kind, hit) => {
        if (!hit) return;
        const corners = floorCorners(grid, hit.cell).map((corner) =>
          minus(corner, [0, hit.lift ?? 0]),
        );
        drawOutlines(context, "halo", [corners]);
        drawOutlines(context, kind, [corners]);
      };
      outline("selected", selections.get(key));
      outline("hovered", hovered.hit);
    },
    onHover(pixel) {
      const hit = pixel && hitAt(pixel);
      hovered.hit = hit;
      if (!hit) return "";
      return [hit.sprite, hit.layer, ...describeCell(scene, hit.cell)].filter(Boolean).join("\n");
    },
    onClick(pixel) {
      const hit = hitAt(pixel);
      if (hit) selections.set(key, hit);
      else selections.delete(key);
      rerender();
    },
  };
}

/**
 * Returns how many pixels above its cell's floor a sprite lies. For a tall terrain, that is its top.
 * @param {{ sprite: Sprite, cell: Cell, anchor: Pixel }} hit
 * @param {Grid} grid
 */
function liftOf({ sprite, cell, anchor }, grid) {
  const isTile = sprite.role === "tile";
  // A dual-grid tile's anchor is on its cell's first corner.
  const place = isTile && sprite.name.includes("#dual-") ? minus(cell, [0.5, 0.5]) : cell;
  const [across, up] = minus(cellToPixel(grid, place), anchor);
  const isOverCell = Math.abs(across) < 1 && up > 0;
  return (isOverCell ? up : 0) + (isTile ? sprite.blocks * grid.block_px : 0);
}

/**
 * Creates the top of the side panel: the scene's name, whether it has errors, its size, and a link
 * to a PNG of it.
 * @param {Art} art
 * @param {Scene} scene
 */
function sceneSummary(art, scene) {
  const isTooLarge = scene.drawing.chunks.contents.length === 0;
  const details = dimText(
    `${scene.size.join("×")} cells${isTooLarge ? ", too many to draw here" : ""}. `,
  );
  if (scene.picture) {
    const theme = selectedTheme(art).is_channel ? art.themes[0] : selectedTheme(art);
    const href = art.urlOf(`${theme.name}/${scene.picture}`);
    details.append("See it as ", html("a", { href, target: "_blank" }, "one picture"), ".");
  } else {
    details.append("The command ", html("code", {}, "tilekiln draw"), " saves it as one picture.");
  }
  return [
    html("h2", {}, scene.name),
    hasErrors(scene) ? html("p", { className: "error level" }, "Failed: this has errors") : "",
    details,
  ];
}

/**
 * Describes the selected sprite and cell, or explains the controls if nothing is selected.
 * @param {Scene} scene
 * @param {SceneHit | undefined} selection
 */
function selectionDetails(scene, selection) {
  if (!selection)
    return dimText("Drag to pan, and scroll or pinch to zoom. Click a sprite to name it.");
  const { sprite, cell } = selection;
  return div(
    "stack results",
    sprite ? viewLink("sprite", sprite, sprite) : "",
    ...describeCell(scene, cell).map((line) => dimText(line)),
  );
}

/**
 * Returns lines of text about a cell: its coordinates and, on a board, its height, occlusion depth
 * and contents.
 * @param {Scene} scene
 * @param {Cell} cell
 */
function describeCell({ board }, [x, y]) {
  if (board?.depths[y]?.[x] === undefined) return [`Cell ${x}, ${y}`];
  return [
    `Cell ${x}, ${y}`,
    `height ${board.heights[y][x]}, depth ${board.depths[y][x]}`,
    describeCellContents(board, [x, y]),
  ];
}

/**
 * Creates a button for each cell of a map that has a finding. Returns "" if there are none.
 * @param {string} key The scene's key.
 * @param {Scene} scene
 * @param {(cell: Cell) => void} onSelect
 */
function cellsWithFindings(key, scene, onSelect) {
  const { cells } = scene.faults;
  if (cells.length === 0) return "";
  function createButtons() {
    const buttons = cells.map((cell) => actionButton(cell.join(", "), () => onSelect(cell)));
    return [div("group", ...buttons)];
  }
  const title = `${pluralize(cells.length, "cell")} with a finding`;
  return collapsible(`faults:${key}`, title, createButtons, true);
}

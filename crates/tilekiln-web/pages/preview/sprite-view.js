// The view of one sprite, on the grid between its neighbours.

import { dimText, div, html, withInlineCode } from "../shared/elements.js";
import { menu, sidePanel, themeMenu, viewLink } from "./controls.js";
import { chooseNeighbours, spriteContent } from "./sprite-canvas.js";
import { Viewport } from "./viewport.js";

/** @import { Art } from "./art.js" */
/** @import { MenuOption, PlacementEditor, Sprite } from "./types.js" */

/** @type {MenuOption[]} */
const NEIGHBOUR_MODES = [
  ["folder", "Its folder"],
  ["itself", "Itself"],
  ["none", "None"],
];

/** What the side panel says in place of the editor's controls. */
const NOTES = {
  tile: "This tile is baked from its terrain's art.",
  copy: "This is a flipped or resized copy. Set up its original instead.",
  drawn: "To change its anchor, footprint or height, run `tilekiln edit`.",
};

/** The selected value of the menu of `NEIGHBOUR_MODES`. */
let neighbourMode = "folder";

/**
 * Creates the view of the named sprite, with a toolbar and a side panel.
 * @param {Art} art
 * @param {string} name
 * @param {(art: Art, sprite: Sprite) => PlacementEditor} [createEditor]
 */
export function spriteView(art, name, createEditor) {
  const sprite = art.sprites.named(name);
  if (!sprite) return [dimText(`There is no sprite named ${name} now.`)];

  // Tiles and copies are generated from other art, so they have no settings of their own.
  const kind = sprite.role === "tile" || sprite.role === "copy" ? sprite.role : "drawn";
  const editor = kind === "drawn" ? createEditor?.(art, sprite) : undefined;
  const neighbours = chooseNeighbours(art, sprite, neighbourMode);
  const viewport = new Viewport(spriteContent(art, sprite, neighbours, editor));
  const toolbar = div(
    "bar",
    viewLink("sprites", "", "All sprites"),
    viewLink("pages", name, "Its place on its page"),
    art.grid
      ? menu("Neighbours", NEIGHBOUR_MODES, neighbourMode, (mode) => (neighbourMode = mode))
      : "",
    themeMenu(art),
    viewport.zoomControls(),
  );
  const panel = sidePanel(
    "sprite",
    html("h2", {}, name),
    dimText(`${sprite.size.join("×")} px, anchor ${sprite.anchor.join(", ")}`),
    ...(editor?.elements ?? [dimText(...withInlineCode(NOTES[kind]))]),
  );
  return [toolbar, div("split", viewport.element, panel)];
}

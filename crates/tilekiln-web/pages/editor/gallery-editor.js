// Adds a selection to the gallery, and the things that can be done with one.

import { dimText, div, html } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";
import { clipSprites, titledClips } from "../preview/animation.js";
import { actionButton, routeHash, viewLink } from "../preview/controls.js";
import { galleryItems, galleryView } from "../preview/gallery-view.js";
import { rerender } from "../preview/updates.js";
import { edit, keyChange } from "./connection.js";
import { nameForm } from "./fields.js";
import { chooseSelectionScope } from "./placement-editor.js";
import { selection } from "./selection.js";

/** @import { Art } from "../preview/art.js" */
/** @import { GalleryItem } from "../preview/gallery-view.js" */

/** @param {Art} art */
export function galleryEditor(art) {
  for (const name of selection) {
    if (!art.sprites.named(name)) selection.delete(name);
  }
  const [toolbar, cards] = galleryView(art, (item, card) =>
    div("selectable", card, tickBox(art, item)),
  );
  function selectAll() {
    for (const name of galleryItems(art).flatMap((item) => spritesOf(art, item)))
      selection.add(name);
  }
  const bar = div("bar actions", actionButton("Select all found", selectAll));
  if (selection.size > 0) bar.append(...selectionActions(art));
  else
    bar.append(
      dimText(
        "Open a sprite to set it up, or tick several to place, animate or turn them together.",
      ),
    );
  return [toolbar, cards, bar];
}

/**
 * Returns the names of an item's sprites that have settings of their own.
 * @param {Art} art
 * @param {GalleryItem} item
 */
function spritesOf(art, item) {
  const sprites =
    typeof item === "number"
      ? [art.sprites.at(item)]
      : clipSprites(
          art,
          titledClips(art, item.kind, item.name).map(({ clip }) => clip),
        );
  return sprites.filter(({ role }) => role === "still" || role === "frame").map(({ name }) => name);
}

/**
 * @param {Art} art
 * @param {GalleryItem} item
 */
function tickBox(art, item) {
  const names = spritesOf(art, item);
  if (names.length === 0) return "";
  const ariaLabel = `Select ${typeof item === "number" ? names[0] : item.name}`;
  const checked = names.every((name) => selection.has(name));
  const input = html("input", { type: "checkbox", ariaLabel, checked });
  input.onchange = () => {
    for (const name of names) {
      if (input.checked) selection.add(name);
      else selection.delete(name);
    }
    rerender();
  };
  return withKey(`${typeof item}:${ariaLabel}`, input);
}

/** @param {Art} art */
function selectionActions(art) {
  const [first] = selection;
  const placeLink = viewLink("sprite", first, "Place them");
  placeLink.onclick = chooseSelectionScope;

  /** @param {string} name */
  async function makeAnimation(name) {
    const changes = [keyChange(["animations", name], { frames: [...selection] })];
    const isSaved = await edit(`Make the animation ${name}`, changes, () => selection.clear());
    if (isSaved) location.hash = routeHash("animation", name);
    return isSaved;
  }

  return [
    actionButton("Select none", () => selection.clear()),
    html("output", {}, `${selection.size.toLocaleString("en")} selected`),
    withKey("place", placeLink),
    viewLink("pattern", "", "Find facings and frames in their names"),
    nameForm("New animation's name", "Make an animation", makeAnimation, (name) =>
      art.animations.has(name),
    ),
  ];
}

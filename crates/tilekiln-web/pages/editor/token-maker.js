// Adds a material to the palette, from the colours that a sprite is drawn in.

import { dimText, div, html } from "../shared/elements.js";
import { actionButton } from "../preview/controls.js";
import { context2d } from "../preview/drawing.js";
import { rerender } from "../preview/updates.js";
import { edit, keyChange, state } from "./connection.js";
import { nameForm, own } from "./fields.js";

/** @import { Art } from "../preview/art.js" */
/** @import { Sprite } from "../preview/types.js" */

/** Only this many of a sprite's commonest colours are offered. */
const MAX_COLOURS = 48;

/**
 * The colours that the user has chosen, from any sprites.
 * @type {Set<string>}
 */
const chosen = new Set();

/**
 * @param {Art} art
 * @param {Sprite | undefined} sprite
 */
export function tokenMaker(art, sprite) {
  const heading = html("h2", {}, "A new material");
  if (!sprite) return [heading, dimText("Click a sprite to choose from its colours.")];

  const taken = new Set(
    Object.values(state.settings.palette ?? {})
      .flat()
      .map((colour) => colour.toLowerCase()),
  );
  const offered = darkToLight(
    [...new Set([...coloursOf(art, sprite), ...chosen])].filter((colour) => !taken.has(colour)),
  );
  if (offered.length === 0)
    return [heading, dimText("The palette has all the colours of that sprite.")];
  const swatches = offered.map((colour) => {
    const toggle = () => chosen.delete(colour) || chosen.add(colour);
    const swatch = actionButton(colour, toggle, {
      className: "swatch",
      title: colour,
      ariaPressed: String(chosen.has(colour)),
    });
    swatch.style.background = colour;
    return swatch;
  });

  /** @type {(name: string) => Promise<boolean>} */
  const create = (name) =>
    edit(`Add the material ${name}`, [keyChange(["palette", name], darkToLight([...chosen]))], () =>
      chosen.clear(),
    );
  const isTaken = (/** @type {string} */ name) => own(state.settings.palette, name) !== undefined;
  return [
    heading,
    dimText("Choose all the shades of one material."),
    div("group", ...swatches),
    chosen.size > 0 ? nameForm("Material's name", "Add it", create, isTaken) : "",
  ];
}

/**
 * Returns the commonest opaque colours of a sprite as it is drawn. The list is empty until its page has
 * loaded.
 * @param {Art} art
 * @param {Sprite} sprite
 */
function coloursOf(art, { page, rect }) {
  const [, , width, height] = rect;
  if (width === 0) return [];
  const image = art.pageIfLoaded(art.themes[0], page);
  if (!image) {
    art.requestPage(art.themes[0], page).addEventListener("load", rerender, { once: true });
    return [];
  }
  const context = context2d(html("canvas", { width, height }));
  context.drawImage(image, ...rect, 0, 0, width, height);
  const pixels = new DataView(context.getImageData(0, 0, width, height).data.buffer);
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (let offset = 0; offset < pixels.byteLength; offset += 4) {
    const rgb = pixels.getUint32(offset) >>> 8;
    if (pixels.getUint8(offset + 3) === 255) counts.set(rgb, (counts.get(rgb) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_COLOURS);
  return commonest.map(([rgb]) => `#${rgb.toString(16).padStart(6, "0")}`);
}

/** @param {string[]} colours */
function darkToLight(colours) {
  /** @param {string} colour */
  function brightness(colour) {
    const [red, green, blue] = [1, 3, 5].map((start) =>
      parseInt(colour.slice(start, start + 2), 16),
    );
    return 0.299 * red + 0.587 * green + 0.114 * blue;
  }
  return colours.toSorted((a, b) => brightness(a) - brightness(b));
}

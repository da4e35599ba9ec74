// Writes the `[[assets]]` section that the user pastes into the settings file, to keep the anchor,
// footprint and height that they chose in the sprite view.

import { pairsEqual } from "./geometry.js";

/** @import { Placement, Sprite } from "./types.js" */

/**
 * The sprites that a settings section applies to.
 * @typedef {object} Scope
 * @property {string} prefix The folder that the sprites are in, with a trailing slash. It is "/"
 *   for the sprites that are in no folder, and "" for a single sprite.
 * @property {string} glob The pattern that selects those sprites in the settings.
 */

/**
 * Returns the scopes that include a sprite, from the narrowest to the widest: the sprite alone, its
 * folder, and then each parent folder.
 * @param {Sprite} sprite
 * @returns {Scope[]}
 */
export function scopesOf({ name, glob }) {
  const folders = name.split("/").slice(0, -1);
  const escapedFolders = glob.split("/").slice(0, -1);
  const scopes = [{ prefix: "", glob }];
  for (let depth = folders.length; depth > 0; depth--) {
    scopes.push({
      prefix: `${folders.slice(0, depth).join("/")}/`,
      glob: `${escapedFolders.slice(0, depth).join("/")}/**`,
    });
  }
  if (folders.length === 0) scopes.push({ prefix: "/", glob: "*" });
  return scopes;
}

/**
 * Tests whether a sprite name is in the folder of a scope.
 * @param {string} name
 * @param {string} prefix The scope's prefix.
 */
export function isInFolder(name, prefix) {
  return prefix === "/" ? !name.includes("/") : name.startsWith(prefix);
}

/**
 * Tests whether the anchor is horizontally centred in the sprite's image. Such an anchor can be
 * written as `{ bottom = N }`, which suits images of any size.
 * @param {Sprite} sprite
 * @param {Placement} placement
 */
export function isAnchorCentred({ size }, { anchor }) {
  return anchor[0] === Math.floor(size[0] / 2);
}

/**
 * Tests whether the edited anchor or footprint differs from the built sprite's. Either one changes
 * where the alignment checks expect the sprite's base.
 * @param {Sprite} sprite
 * @param {Placement} placement
 */
export function hasBaseMoved(sprite, placement) {
  return (
    !pairsEqual(placement.anchor, sprite.anchor) ||
    !pairsEqual(placement.footprint, sprite.footprint)
  );
}

/**
 * Returns the TOML section that gives a sprite, or its folder, the edited placement.
 * @param {Sprite} sprite The sprite as it was built.
 * @param {Placement} placement The sprite's placement with the user's edits.
 * @param {object} options
 * @param {Scope} options.scope
 * @param {Partial<Placement>} options.edits The fields that the user has edited.
 * @param {boolean} options.checksBase Whether the user wants the base to be checked around the new
 *   anchor.
 * @param {boolean} options.skipsBaseCheck Whether to write `base = "free"`, which turns that check
 *   off.
 */
export function settingsSnippet(sprite, placement, { scope, edits, checksBase, skipsBaseCheck }) {
  const { anchor, footprint, blocks } = placement;
  const isFolder = scope.prefix !== "";
  const baseMoved = hasBaseMoved(sprite, placement);
  // For a folder, write an edited field even if this sprite has that value already, because the
  // folder's other sprites may not.
  const writesHeight = blocks !== sprite.blocks || (isFolder && "blocks" in edits);
  const writesFootprint =
    !pairsEqual(footprint, sprite.footprint) || (isFolder && "footprint" in edits);
  // If only the height has changed, leave out the anchor, so that its current setting still
  // applies.
  const isHeightOnly = writesHeight && !baseMoved && !writesFootprint && !("anchor" in edits);

  const lines = ["[[assets]]", `sprites = ${JSON.stringify(scope.glob)}`];
  if (!isHeightOnly) {
    if (isAnchorCentred(sprite, placement) && (isFolder || (checksBase && baseMoved))) {
      lines.push(`anchor = { bottom = ${sprite.size[1] - anchor[1]} }`);
    } else {
      lines.push(`anchor = [${anchor.join(", ")}]`);
    }
  }
  if (writesFootprint) lines.push(`footprint = [${footprint.join(", ")}]`);
  if (writesHeight) lines.push(`block_height = ${blocks}`);
  if (skipsBaseCheck) lines.push('base = "free"');
  return `\n${lines.join("\n")}\n`;
}

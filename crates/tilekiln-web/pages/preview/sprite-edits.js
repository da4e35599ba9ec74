// The changes that the user has made to sprites' anchors, footprints and heights in the sprite
// view. They exist only in the page, until the user pastes them into the settings file.

/** @import { Placement, Sprite } from "./types.js" */

/**
 * The edited fields of each sprite, by the sprite's name.
 * @type {Map<string, Partial<Placement>>}
 */
const editsByName = new Map();
/**
 * The placement that each sprite had in the last build in which it was viewed.
 * @type {Map<string, Placement>}
 */
const lastBuiltByName = new Map();

/**
 * Returns only the fields that the user has edited.
 * @param {Sprite} sprite
 */
export function editsOf({ name }) {
  return editsByName.get(name) ?? {};
}

/**
 * Returns a sprite's placement with the user's edits applied.
 * @param {Sprite} sprite
 * @returns {Placement}
 */
export function editedPlacement(sprite) {
  const { anchor, footprint, blocks } = sprite;
  return { anchor, footprint, blocks, ...editsOf(sprite) };
}

/**
 * Merges new edits into the sprite's earlier ones.
 * @param {Sprite} sprite
 * @param {Partial<Placement>} edits
 */
export function addEdits(sprite, edits) {
  editsByName.set(sprite.name, { ...editsOf(sprite), ...edits });
}

/** @param {Sprite} sprite */
export function resetEdits({ name }) {
  editsByName.delete(name);
}

/**
 * Drops the edit of each field that a new build has changed to some other value. The user must have
 * set that value in the settings file, so it takes priority over the edit.
 * @param {Sprite} sprite The sprite in the current build.
 */
export function dropOverriddenEdits(sprite) {
  const edits = editsOf(sprite);
  const lastBuilt = lastBuiltByName.get(sprite.name) ?? sprite;
  for (const field of /** @type {(keyof Placement)[]} */ (Object.keys(edits))) {
    // The values are compared as strings, because some of them are arrays.
    const built = String(sprite[field]);
    if (built !== String(lastBuilt[field]) && built !== String(edits[field])) delete edits[field];
  }
  lastBuiltByName.set(sprite.name, sprite);
}

// The card of one sprite in the terrain builder. Its buttons lie on the sprite's sides and corners, and
// say where the terrain continues and which corners are raised.

import { button, dimText, div, html } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";
import { DIRECTIONS } from "../preview/animation.js";
import { cellToPixel, minus, times } from "../preview/geometry.js";
import { placeOnThumbnail, thumbnail } from "../preview/thumbnail.js";
import { rerender } from "../preview/updates.js";
import { edit, keyChange, state } from "./connection.js";
import { squareStep, stepToward, turned } from "./directions.js";
import { own } from "./fields.js";

/** @import { Art } from "../preview/art.js" */
/** @import { Grid } from "../preview/types.js" */
/** @import { Change, PieceValue } from "./types.js" */

/**
 * What a sprite is to a terrain. A corner that is raised by two blocks is listed twice.
 * @typedef {{ at: string[], raised: string[], weight?: number }} Role
 */

const PICTURE_SIZE = 132;
/** The corners, in the order in which the settings name them. */
const CORNERS = ["nw", "ne", "se", "sw"];

/**
 * The roles that have been clicked and are not saved yet, by terrain and sprite. One that the settings
 * refuse stays here, since the next click may complete it. A null role takes the sprite out.
 * @type {Map<string, Role | null>}
 */
const unsaved = new Map();

/**
 * Returns the line of a terrain's settings that lists a sprite or an animation, if one does.
 * @param {string} terrain
 * @param {string} name
 */
export function listingOf(terrain, name) {
  for (const table of /** @type {const} */ (["pieces", "slopes"])) {
    for (const [glob, value] of Object.entries(
      own(state.settings.terrains, terrain)?.[table] ?? {},
    )) {
      if (own(state.pieces?.matches, glob)?.includes(name))
        return { table, glob, role: roleOf(table, value) };
    }
  }
  return undefined;
}

/**
 * @param {"pieces" | "slopes"} table
 * @param {PieceValue} value
 * @returns {Role}
 */
function roleOf(table, value) {
  const mainKey = table === "pieces" ? "at" : "raised";
  const {
    at = "",
    raised = "",
    weight,
  } = typeof value === "string"
    ? /** @type {Exclude<PieceValue, string>} */ ({ [mainKey]: value })
    : value;
  /** @type {(text: string) => string[]} */
  const words = (text) =>
    text
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
  return { at: words(at), raised: words(raised), weight };
}

/**
 * Returns the changes that give a sprite a role in a terrain, or take it out.
 * @param {string} terrain
 * @param {string} sprite
 * @param {Role | null} role
 * @returns {Change[]}
 */
function changesFor(terrain, sprite, role) {
  const old = listingOf(terrain, sprite);
  const removal = old ? [keyChange(["terrains", terrain, old.table, old.glob], null)] : [];
  if (!role) return removal;

  const [at, raised, { weight }] = [role.at.join(" "), role.raised.join(" "), role];
  const table = raised ? "slopes" : "pieces";
  /** @type {PieceValue} */
  let value = raised || at;
  if (weight || (raised && at))
    value = { raised: raised || undefined, at: at || undefined, weight };
  if (!old) return [{ piece: { terrain, table, sprite, value } }];
  const change = keyChange(["terrains", terrain, table, old.glob], value);
  return old.table === table ? [change] : [...removal, change];
}

/**
 * Returns the directions with one of them switched on or off. In a blob tile, a corner counts only
 * where both sides beside it do.
 * @param {string[]} at
 * @param {string} direction
 * @param {string[]} all The directions that a piece may name, in order.
 * @param {boolean} isBlob
 */
function toggled(at, direction, all, isBlob) {
  const isOn = at.includes(direction);
  const takesNeighbours = isBlob && isOn !== CORNERS.includes(direction);
  const switched = takesNeighbours
    ? [-1, 0, 1].map((eighths) => turned(direction, eighths))
    : [direction];
  return all.filter((other) => (switched.includes(other) ? !isOn : at.includes(other)));
}

/**
 * @param {Art} art
 * @param {Grid} grid
 * @param {string} terrain
 * @param {string} name The name of a sprite or an animation.
 * @param {"at" | "raised"} marking What the buttons on the picture set.
 */
export function pieceCard(art, grid, terrain, name, marking) {
  const sprite = art.sprites.named(art.animations.get(name)?.frames[0] ?? name);
  const listing = listingOf(terrain, name);
  const key = JSON.stringify([terrain, name]);
  const role = unsaved.has(key) ? unsaved.get(key) : listing?.role;
  const { at, raised } = role ?? { at: [], raised: [] };
  const joins = own(state.settings.terrains, terrain)?.joins;

  /** @param {Role | null} next */
  function save(next) {
    unsaved.set(key, next);
    rerender();
    edit(
      `Set ${name} in ${terrain}`,
      () => changesFor(terrain, name, next),
      () => {
        if (unsaved.get(key) === next) unsaved.delete(key);
      },
    );
  }

  const picture = sprite
    ? thumbnail(art, [sprite], { zoom: 0, fitSize: PICTURE_SIZE, showGuides: true })
    : div("");
  const directions = own(state.pieces?.directions, joins ?? "none") ?? [];
  for (const direction of !sprite ? [] : marking === "at" ? directions : CORNERS) {
    const blocks = raised.filter((corner) => corner === direction).length;
    const isCorner = marking === "raised" || joins === "corners";
    const point = cellToPixel(
      grid,
      times(isCorner ? squareStep(direction) : stepToward(art, direction), 0.5),
    );
    const handle = button(
      `${key}:${direction}`,
      () => {},
      marking === "raised" && blocks > 1 ? "2" : "",
    );
    handle.onclick = ({ shiftKey }) => {
      if (marking === "at") {
        const isBlob = joins === "blob" && directions.length === DIRECTIONS.length;
        return save({ ...role, raised, at: toggled(at, direction, directions, isBlob) });
      }
      const height = shiftKey ? 2 : blocks > 0 ? 0 : 1;
      const corners = CORNERS.flatMap((corner) =>
        corner === direction
          ? Array(height).fill(corner)
          : raised.filter((other) => other === corner),
      );
      save({ ...role, at, raised: corners });
    };
    handle.className = `handle ${marking}`;
    handle.ariaLabel =
      marking === "at" ? `${name} continues ${direction}` : `${name} is raised at ${direction}`;
    handle.ariaPressed = String(marking === "at" ? at.includes(direction) : blocks > 0);
    placeOnThumbnail(
      picture,
      marking === "at" ? point : minus(point, [0, blocks * grid.block_px]),
      handle,
    );
  }

  const used = html("input", {
    type: "checkbox",
    checked: Boolean(role),
    ariaLabel: `Use ${name}`,
  });
  used.onchange = () => save(used.checked ? { at: [], raised: [] } : null);
  const notes = [
    at.length > 0 && `continues ${at.join(" ")}`,
    raised.length > 0 && `raised ${raised.join(" ")}`,
    listing &&
      (own(state.pieces?.matches, listing.glob)?.length ?? 0) > 1 &&
      `as are all of ${listing.glob}`,
    unsaved.has(key) && "not saved",
  ];
  const caption = div(
    "caption",
    html("label", {}, withKey(key, used), name),
    dimText(notes.filter(Boolean).join("; ") || "\u00a0"),
  );
  return div(role ? "card piece used" : "card piece", div("well", picture), caption);
}

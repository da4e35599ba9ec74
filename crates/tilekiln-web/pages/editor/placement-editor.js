// The controls of the sprite view, which set the anchor, footprint, box and height of one sprite or of
// many.

import { dimText } from "../shared/elements.js";
import { foldersAbove, pluralize } from "../shared/text.js";
import { clipSprites, titledClips } from "../preview/animation.js";
import { checkbox, menu } from "../preview/controls.js";
import { pairsEqual } from "../preview/geometry.js";
import { requestRepaint } from "../preview/updates.js";
import { artChange, query } from "./connection.js";
import { LiveForm, row } from "./fields.js";
import { selection } from "./selection.js";
import { trialPanel } from "./trial.js";

/** @import { Art } from "../preview/art.js" */
/** @import { MenuOption, Placement, PlacementEditor, Sprite } from "../preview/types.js" */
/** @import { Keys, KeysInEffect, Scope, Trial } from "./types.js" */

/** @typedef {Placement & { thickness: number, base: string }} Fields */
/** @typedef {{ id: string, title: string, scope: Scope, names: () => string[] }} ScopeChoice */

/** @type {MenuOption[]} */
const BASE_MODES = [
  ["full", "Must be whole"],
  ["auto", "Checked if it is there"],
  ["free", "Not checked"],
  ["none", "Not on the grid"],
];

/**
 * The rules that expect a loose file's base in the middle of its canvas. A point anchor does not move
 * that place, so art that is drawn elsewhere needs them waived. `anchor-off-centre` then checks the
 * base against the anchor.
 */
const CANVAS_RULES = ["base-off-grid", "canvas-off-grid", "odd-width"];

/**
 * For each sprite's name, the fields that the user has changed and not saved, and the saved values at
 * that time.
 * @type {Map<string, { edits: Partial<Fields>, saved: Fields }>}
 */
const unsaved = new Map();

/** The id of the scope that the user chose last. It is used for any sprite that has such a scope. */
let scopeId = "";

/** Makes the next sprite that is opened stand for the whole selection. */
export function chooseSelectionScope() {
  scopeId = "selection";
}

/**
 * @param {Art} art
 * @param {Sprite} sprite
 * @returns {PlacementEditor}
 */
export function placementEditor(art, sprite) {
  /** @type {KeysInEffect} */
  const keys = query("keys", { keys: { sprites: [sprite.name] } }).value ?? {};
  const { anchor, footprint, blocks } = sprite;
  /** @type {Fields} */
  const saved = {
    anchor,
    footprint,
    blocks,
    box: keys.box?.[0],
    thickness: keys.thickness?.[0] ?? 0,
    base: keys.base?.[0] ?? (sprite.isBaseChecked ? "full" : "auto"),
  };
  const edits = editsOf(sprite.name, saved);
  const fields = () => ({ ...saved, ...edits });

  const scopes = scopesOf(art, sprite);
  const { id, scope, names } = scopes.find(({ id }) => id === scopeId) ?? scopes[0];
  const isWide = id !== "";
  const changedKeys = () => keysFor(sprite, edits, saved, isWide);
  const trial = trialPanel({
    title: `Place ${isWide ? pluralize(names().length, "sprite") : sprite.name}`,
    changes: () => (Object.keys(changedKeys()).length > 0 ? [artChange(scope, changedKeys())] : []),
    discard: () => unsaved.delete(sprite.name),
    /** @param {Trial} trial */
    amend({ broken }) {
      const allow = CANVAS_RULES.filter((rule) => broken.includes(rule));
      const isAtBase = Array.isArray(changedKeys().anchor) && allow.includes("base-off-grid");
      return isAtBase ? [artChange(scope, { ...changedKeys(), allow })] : undefined;
    },
  });
  const form = new LiveForm(() => {
    requestRepaint();
    trial.update();
  });

  const hasOtherCanvas = (/** @type {string} */ name) =>
    !pairsEqual(art.sprites.named(name)?.size ?? sprite.size, sprite.size);
  const elements = [
    dimText(
      "Drag the anchor, or nudge it with the arrow keys. Pan with the middle button, Shift or two fingers.",
    ),
    form.pair(
      "Anchor",
      { min: -16384, max: 16384 },
      () => fields().anchor,
      (value) => (edits.anchor = value),
    ),
    ...(art.grid ? gridFields(form, fields, edits) : []),
    menu(
      "Set for",
      scopes.map(({ id, title }) => [id, title]),
      id,
      (id) => (scopeId = id),
    ),
    isWide && names().some(hasOtherCanvas)
      ? dimText(
          "Their canvases differ, so one point may not suit them all. An anchor in the middle, from left to right, is measured from each one's bottom.",
        )
      : "",
    trial.element,
  ];
  return {
    elements,
    placement: fields,
    edit(changes) {
      Object.assign(edits, changes);
      form.changed();
    },
  };
}

/**
 * Returns a sprite's unsaved edits. One is dropped if its field has since been given another value
 * elsewhere, as that is the later word.
 * @param {string} name
 * @param {Fields} saved
 */
function editsOf(name, saved) {
  const { edits, saved: before } = unsaved.get(name) ?? { edits: {}, saved };
  for (const field of /** @type {(keyof Fields)[]} */ (Object.keys(edits))) {
    // The values are compared as strings, because some of them are arrays.
    if (String(saved[field]) !== String(before[field])) delete edits[field];
  }
  unsaved.set(name, { edits, saved });
  return /** @type {Partial<Fields>} */ (edits);
}

/**
 * Creates the controls that need a grid.
 * @param {LiveForm} form
 * @param {() => Fields} fields
 * @param {Partial<Fields>} edits
 */
function gridFields(form, fields, edits) {
  const box = () => fields().box ?? [0, 0, ...fields().footprint];
  const boxInputs = ["x0", "y0", "x1", "y1"].map((name, index) =>
    form.number(
      `Box ${name}`,
      { min: 0, max: 64, step: "any" },
      () => box()[index],
      (value) => {
        edits.box = /** @type {Placement["box"]} */ (box().with(index, value));
      },
    ),
  );
  return [
    form.pair(
      "Footprint",
      { min: 1, max: 64 },
      () => fields().footprint,
      (value) => (edits.footprint = value),
    ),
    row(
      "Height",
      form.number(
        "Height in blocks",
        { min: 0, max: 256 },
        () => fields().blocks,
        (value) => (edits.blocks = value),
      ),
      "blocks",
    ),
    row(
      "Thickness",
      form.number(
        "Thickness",
        { min: 0, max: 4096 },
        () => fields().thickness,
        (value) => (edits.thickness = value),
      ),
      "px",
    ),
    checkbox("It takes only a part of its footprint", Boolean(fields().box), (hasBox) => {
      const [x, y] = fields().footprint;
      edits.box = hasBox ? [0.25, 0.25, x - 0.25, y - 0.25] : undefined;
    }),
    fields().box ? row("Box", ...boxInputs) : "",
    menu("Base", BASE_MODES, fields().base, (mode) => (edits.base = mode)),
  ];
}

/**
 * Returns the keys of the settings for the user's edits.
 * @param {Sprite} sprite
 * @param {Partial<Fields>} edits
 * @param {Fields} saved
 * @param {boolean} isWide Whether other sprites get the keys too. They may lack a value that this one has.
 */
function keysFor({ size }, edits, saved, isWide) {
  /** @type {(field: keyof Fields) => boolean} */
  const has = (field) =>
    field in edits && (isWide || String(edits[field]) !== String(saved[field]));
  /** @type {Keys} */
  const keys = {};
  if (has("base")) keys.base = edits.base ?? null;
  if (has("anchor") && edits.anchor) {
    const [x, y] = edits.anchor;
    // Such a rule suits canvases of any size, and the base is then expected around it.
    const rule = y === size[1] ? "bottom" : { bottom: size[1] - y };
    keys.anchor = x === Math.floor(size[0] / 2) && y <= size[1] ? rule : edits.anchor;
  }
  if (has("footprint")) keys.footprint = edits.footprint ?? null;
  if (has("box")) keys.box = edits.box ?? null;
  if (has("thickness")) keys.thickness = edits.thickness ?? null;
  if (has("blocks")) keys.block_height = edits.blocks ?? null;
  return keys;
}

/**
 * Returns the sets of art that include a sprite, from the narrowest to the widest.
 * @param {Art} art
 * @param {Sprite} sprite
 * @returns {ScopeChoice[]}
 */
function scopesOf(art, { name }) {
  /** @type {(id: string, title: string, names: string[]) => ScopeChoice} */
  const listed = (id, title, names) => ({
    id,
    title,
    scope: { sprites: names },
    names: () => names,
  });
  const scopes = [listed("", "This sprite", [name])];
  for (const [kind, groups] of /** @type {const} */ ([
    ["animation", art.animations],
    ["set", art.facings],
  ])) {
    for (const group of groups.keys()) {
      const clips = titledClips(art, kind, group).map(({ clip }) => clip);
      if (!clips.some(({ frames }) => frames.includes(name))) continue;
      const members = clipSprites(art, clips).filter(({ role }) => role !== "copy");
      const title = `The ${kind === "set" ? "facing set" : kind} ${group}`;
      scopes.push(
        listed(
          `${kind}:${group}`,
          title,
          members.map(({ name }) => name),
        ),
      );
    }
  }
  if (selection.has(name))
    scopes.push(listed("selection", `The ${selection.size} selected`, [...selection]));
  for (const folder of foldersAbove(name)) {
    const names = () => art.sprites.names.filter((other) => other.startsWith(folder));
    scopes.push({
      id: `folder:${folder}`,
      title: folder ? `The folder ${folder}` : "All sprites",
      scope: { folder },
      names,
    });
  }
  return scopes;
}

// The view of one sprite. The user adjusts its anchor, footprint and height while seeing it on the
// grid, and then copies the settings that produce them.

import { copyableText, dimText, div, html, withInlineCode } from "../shared/elements.js";
import { pluralize } from "../shared/text.js";
import { withKey } from "../shared/ui-state.js";
import { actionButton, checkbox, menu, sidePanel, themeMenu, viewLink } from "./controls.js";
import { pairsEqual } from "./geometry.js";
import {
  hasBaseMoved,
  isAnchorCentred,
  isInFolder,
  scopesOf,
  settingsSnippet,
} from "./settings-snippet.js";
import { chooseNeighbours, spriteContent } from "./sprite-canvas.js";
import {
  addEdits,
  dropOverriddenEdits,
  editedPlacement,
  editsOf,
  resetEdits,
} from "./sprite-edits.js";
import { requestRepaint } from "./updates.js";
import { Viewport } from "./viewport.js";

/** @import { Child } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { MenuOption, Placement, Sprite } from "./types.js" */

/**
 * The smallest and the largest value of each number input.
 * @type {Record<keyof Placement, [min: number, max: number]>}
 */
const LIMITS = { anchor: [-16384, 16384], footprint: [1, 64], blocks: [0, 256] };
/** @type {MenuOption[]} */
const NEIGHBOUR_MODES = [
  ["folder", "Its folder"],
  ["itself", "Itself"],
  ["none", "None"],
];

/** The selected value of the menu of `NEIGHBOUR_MODES`. */
let neighbourMode = "folder";
/** The folder that the settings snippet applies to, or "" if it applies to the one sprite. */
let scopePrefix = "";
/**
 * Whether the user wants the alignment checks to look for the sprite's base around its new anchor.
 */
let checksBase = false;

/**
 * Creates the view of the named sprite, with a toolbar and a side panel.
 * @param {Art} art
 * @param {string} name
 */
export function spriteView(art, name) {
  const sprite = art.sprites.named(name);
  if (!sprite) return [dimText(`There is no sprite named ${name} now.`)];
  dropOverriddenEdits(sprite);
  // Tiles and copies are generated from other art, so they have no settings of their own.
  const isEditable = sprite.role === "still" || sprite.role === "frame";
  const form = placementForm(art, sprite);
  const neighbours = chooseNeighbours(art, sprite, neighbourMode);
  const viewport = new Viewport(
    spriteContent(art, sprite, neighbours, isEditable ? form.edit : undefined),
  );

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
  const summary = dimText(`${sprite.size.join("×")} px, anchor ${sprite.anchor.join(", ")}`);
  const panel = sidePanel("sprite", html("h2", {}, name), summary);
  if (isEditable) {
    panel.append(...form.elements);
  } else if (sprite.role === "tile") {
    panel.append(dimText("This tile is baked from its terrain's art."));
  } else {
    panel.append(dimText("This is a flipped or resized copy. Set up its original instead."));
  }
  return [toolbar, div("split", viewport.element, panel)];
}

/**
 * Creates the inputs for a sprite's anchor, footprint and height, with the settings snippet under
 * them. Returns those elements, and an `edit` function that applies a change and updates them in
 * place. A full re-render would interrupt the user's typing or dragging.
 * @param {Art} art
 * @param {Sprite} sprite
 */
function placementForm(art, sprite) {
  const snippet = div("stack");
  /**
   * Each input, with the function that reads its value from a placement.
   * @type {Map<HTMLInputElement, (placement: Placement) => number>}
   */
  const inputs = new Map();

  function refresh() {
    requestRepaint();
    snippet.replaceChildren(...snippetControls(art, sprite));
    for (const [input, read] of inputs) {
      const value = read(editedPlacement(sprite));
      // Setting the same value again would disturb the caret while the user types.
      if (input.valueAsNumber !== value) input.valueAsNumber = value;
    }
  }

  /** @param {Partial<Placement>} edits */
  function edit(edits) {
    addEdits(sprite, edits);
    refresh();
  }

  /**
   * Creates the x input and the y input for the anchor or the footprint.
   * @param {string} label
   * @param {"anchor" | "footprint"} field
   */
  function pairInputs(label, field) {
    return ["x", "y"].map((axisName, axis) => {
      const input = numberInput(`${label} ${axisName}`, LIMITS[field], (value) =>
        edit({ [field]: editedPlacement(sprite)[field].with(axis, value) }),
      );
      inputs.set(input, (placement) => placement[field][axis]);
      return input;
    });
  }

  const elements = [
    dimText(
      "Drag the anchor, or nudge it with the arrow keys. Pan with the middle button, Shift or two fingers.",
    ),
    formRow("Anchor", ...pairInputs("Anchor", "anchor")),
  ];
  if (art.grid) {
    const heightInput = numberInput("Height in blocks", LIMITS.blocks, (blocks) =>
      edit({ blocks }),
    );
    inputs.set(heightInput, ({ blocks }) => blocks);
    elements.push(
      formRow("Footprint", ...pairInputs("Footprint", "footprint")),
      formRow("Height", heightInput),
    );
  }
  const resetButton = actionButton("Reset", () => resetEdits(sprite));
  elements.push(snippet, div("group", resetButton));
  refresh();
  return { elements, edit };
}

/**
 * Creates an input for an integer. It calls `onInput` only for values within the limits.
 * @param {string} label
 * @param {[min: number, max: number]} limits
 * @param {(value: number) => void} onInput
 */
function numberInput(label, [min, max], onInput) {
  const input = html("input", {
    type: "number",
    ariaLabel: label,
    min: String(min),
    max: String(max),
    required: true,
  });
  input.oninput = () => {
    if (input.validity.valid) onInput(input.valueAsNumber);
  };
  return withKey(label, input);
}

/**
 * @param {string} label
 * @param {...Child} inputs
 */
function formRow(label, ...inputs) {
  return div("bar field", html("span", {}, label), div("group", ...inputs));
}

/**
 * Creates the settings snippet for the user's edits, with the controls that choose which sprites it
 * applies to and whether their bases are still checked.
 * @param {Art} art
 * @param {Sprite} sprite
 */
function snippetControls({ sprites }, sprite) {
  const placement = editedPlacement(sprite);
  const edits = editsOf(sprite);
  const scopes = scopesOf(sprite);
  const scope = scopes.find(({ prefix }) => prefix === scopePrefix) ?? scopes[0];
  const isFolder = scope.prefix !== "";
  const folderIndices = isFolder
    ? sprites.findIndices((name) => isInFolder(name, scope.prefix))
    : [];

  /** @type {MenuOption[]} */
  const options = scopes.map(({ prefix, glob }) => [prefix, prefix ? glob : "This sprite"]);
  /** @type {Child[]} */
  const controls = [
    menu("Settings for", options, scope.prefix, (prefix) => (scopePrefix = prefix)),
  ];
  if (isFolder) {
    let text = `${pluralize(folderIndices.length, "sprite")}.`;
    if (
      !isAnchorCentred(sprite, placement) &&
      folderIndices.some((index) => !pairsEqual(sprites.at(index).size, sprite.size))
    ) {
      text += " Their canvases differ, so one point may not suit them all. A centred anchor would.";
    }
    controls.push(dimText(text));
  }

  const movesBase =
    hasBaseMoved(sprite, placement) || (isFolder && ("anchor" in edits || "footprint" in edits));
  // Moving a base that is checked could fail the build, so the snippet turns the check off unless
  // the user asks to keep it.
  const movesCheckedBase =
    movesBase &&
    (sprite.isBaseChecked || folderIndices.some((index) => sprites.at(index).isBaseChecked));
  if (movesCheckedBase) {
    controls.push(
      checkbox(
        "Check its base around this anchor",
        checksBase,
        (checked) => (checksBase = checked),
      ),
    );
  }
  const skipsBaseCheck = movesCheckedBase && !checksBase;
  const snippet = settingsSnippet(sprite, placement, { scope, edits, checksBase, skipsBaseCheck });

  let advice = "Paste this at the end of the settings.";
  if (movesBase) advice += " If the art has been accepted, run `tilekiln accept` then.";
  controls.push(copyableText("settings", snippet), dimText(...withInlineCode(advice)));
  return controls;
}

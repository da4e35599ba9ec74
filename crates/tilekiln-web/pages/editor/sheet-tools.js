// The two ways to cut a sheet by hand: into grids of cells, or into named rectangles. Each gives its
// controls, and makes the canvas draw the cut and change it.

import { dimText, div, html } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";
import { actionButton, checkbox, menu } from "../preview/controls.js";
import { drawOutlines } from "../preview/drawing.js";
import { contains, cornersOf, plus } from "../preview/geometry.js";
import { ARROW_KEYS } from "../preview/gestures.js";
import { rerender } from "../preview/updates.js";
import { byAxis, cellRects, countOf } from "./cell-grids.js";
import { row } from "./fields.js";
import { draggedRect } from "./pictures.js";

/** @import { Pair, Pixel, Rect } from "../shared/types.js" */
/** @import { MenuOption, ViewportContent } from "../preview/types.js" */
/** @import { LiveForm } from "./fields.js" */
/** @import { CellGrid, Cut } from "./types.js" */

const MAX_DRAWN_CELLS = 20_000;
const POSITION = { min: 0, max: 16384 };
const LENGTH = { min: 1, max: 16384 };

/** What a drag or a click sets, in the order in which they are offered, with the hint for each. */
const GRID_STEPS = new Map([
  ["First cell", "Drag a box around the top left cell."],
  [
    "Spacing",
    "If there are gaps, click the top left corner of the cell that is one down and one to the right.",
  ],
  ["Last cell", "If the sheet has more on it, click the bottom right cell."],
]);

/** @param {Pair} size */
export function newGrid(size) {
  return /** @type {CellGrid} */ ({ origin: [0, 0], size, spacing: [0, 0], otherKeys: {} });
}

/**
 * @param {Cut} cut
 * @param {Pair} sheet The sheet's size.
 * @param {ViewportContent} content
 * @param {LiveForm} form
 */
export function gridTool(cut, sheet, content, form) {
  const grid = cut.grids[cut.chosen] ?? cut.grids[0];
  const steps = [...GRID_STEPS.keys()];
  const step = steps[cut.step];

  content.paintGuides = (context) => {
    for (const other of cut.grids) {
      drawOutlines(
        context,
        other === grid ? "base" : "volume",
        cellRects(other, sheet, MAX_DRAWN_CELLS).map(cornersOf),
      );
    }
    drawOutlines(context, "selected", [cornersOf([...grid.origin, ...grid.size])]);
  };
  content.startDrag = (from) => {
    let isSet = false;
    /** @param {Pixel} to */
    function move(to) {
      const { origin, size, spacing } = grid;
      const rect = draggedRect(from, to, sheet);
      if (step === "Spacing") {
        grid.spacing = byAxis((axis) =>
          Math.max(0, Math.round(to[axis]) - origin[axis] - size[axis]),
        );
      } else if (step === "Last cell") {
        grid.count = byAxis((axis) =>
          Math.max(1, Math.ceil((to[axis] - origin[axis]) / (size[axis] + spacing[axis]))),
        );
      } else if (rect) {
        Object.assign(grid, { origin: rect.slice(0, 2), size: rect.slice(2), count: undefined });
      } else {
        return;
      }
      isSet = true;
      form.changed();
    }
    function end() {
      if (isSet) cut.step = Math.min(cut.step + 1, steps.length - 1);
      rerender();
    }
    move(from);
    return { move, end };
  };
  nudgeWithKeys(
    content,
    form,
    (by) => (grid.origin = byAxis((axis) => Math.max(0, grid.origin[axis] + by[axis]))),
  );

  function addGrid() {
    for (const [index, other] of cut.grids.entries()) other.otherKeys.name ??= `grid${index + 1}`;
    cut.grids.push({ ...newGrid(grid.size), otherKeys: { name: `grid${cut.grids.length + 1}` } });
    Object.assign(cut, { chosen: cut.grids.length - 1, step: 0 });
  }

  const stepButtons = steps.map((title, index) =>
    actionButton(title, () => (cut.step = index), { ariaPressed: String(title === step) }),
  );
  const { otherKeys } = grid;
  const names = cut.grids.map(({ otherKeys }) => String(otherKeys.name));
  return [
    ...(cut.grids.length > 1
      ? partControls("Grid", cut, cut.grids, names, form, (name) => (otherKeys.name = name))
      : []),
    div("group", ...stepButtons),
    dimText(GRID_STEPS.get(step) ?? ""),
    form.pair(
      "Origin",
      POSITION,
      () => grid.origin,
      (value) => (grid.origin = value),
    ),
    form.pair(
      "Size",
      LENGTH,
      () => grid.size,
      (value) => (grid.size = value),
    ),
    form.pair(
      "Spacing",
      POSITION,
      () => grid.spacing,
      (value) => (grid.spacing = value),
    ),
    form.pair(
      "Count",
      LENGTH,
      () => countOf(grid, sheet),
      (value) => (grid.count = value),
    ),
    checkbox("Leave out blank cells", otherKeys.skip_blank === true, (skips) => {
      otherKeys.skip_blank = skips || undefined;
      form.changed();
    }),
    div("group", actionButton("Add a grid", addGrid)),
  ];
}

/**
 * @param {Cut} cut
 * @param {Pair} sheet The sheet's size.
 * @param {ViewportContent} content
 * @param {LiveForm} form
 */
export function rectangleTool(cut, sheet, content, form) {
  const { regions } = cut;
  const region = regions.at(Math.min(cut.chosen, regions.length - 1));

  /** @param {Rect} rect */
  function add(rect) {
    let number = regions.length;
    while (regions.some(({ name }) => name === `part${number}`)) number++;
    cut.chosen = regions.push({ name: `part${number}`, rect }) - 1;
    form.changed();
    return regions[cut.chosen];
  }

  content.paintGuides = (context) => {
    drawOutlines(
      context,
      "base",
      regions.map(({ rect }) => cornersOf(rect)),
    );
    if (regions[cut.chosen])
      drawOutlines(context, "selected", [cornersOf(regions[cut.chosen].rect)]);
  };
  content.onHover = (pixel) =>
    regions.find(({ rect }) => pixel && contains(rect, pixel))?.name ?? "";
  content.startDrag = (from) => {
    /** @type {Cut["regions"][number] | undefined} */
    let added;
    return {
      move(to) {
        const rect = draggedRect(from, to, sheet);
        if (!rect) return;
        (added ??= add(rect)).rect = rect;
        form.changed();
      },
      end() {
        const clicked = regions.findLastIndex(({ rect }) => contains(rect, from));
        if (!added && clicked >= 0) cut.chosen = clicked;
        rerender();
      },
    };
  };

  const hint = dimText("Drag a box around each sprite. Click one to name it.");
  const addButton = div(
    "group",
    actionButton("Add a rectangle", () => add([0, 0, ...sheet])),
  );
  if (!region) return [hint, addButton];

  const corner = () => byAxis((axis) => region.rect[axis]);
  const size = () => byAxis((axis) => region.rect[axis + 2]);
  nudgeWithKeys(content, form, (by) => (region.rect = [...plus(corner(), by), ...size()]));
  return [
    hint,
    ...partControls(
      "Rectangle",
      cut,
      regions,
      regions.map(({ name }) => name),
      form,
      (name) => (region.name = name),
    ),
    form.pair("Corner", POSITION, corner, (value) => (region.rect = [...value, ...size()])),
    form.pair("Size", LENGTH, size, (value) => (region.rect = [...corner(), ...value])),
    addButton,
  ];
}

/**
 * Creates the controls that choose, rename and remove one of a sheet's grids or rectangles.
 * @param {string} kind
 * @param {Cut} cut
 * @param {unknown[]} parts
 * @param {string[]} names
 * @param {LiveForm} form
 * @param {(name: string) => void} rename
 */
function partControls(kind, cut, parts, names, form, rename) {
  cut.chosen = Math.min(cut.chosen, parts.length - 1);
  /** @type {MenuOption[]} */
  const options = names.map((name, index) => [String(index), name]);
  const input = html("input", {
    type: "text",
    ariaLabel: "Name",
    value: names[cut.chosen],
    required: true,
  });
  input.oninput = () => {
    const isTaken = names.toSpliced(cut.chosen, 1).includes(input.value);
    input.setCustomValidity(isTaken ? "That name is taken." : "");
    if (!input.validity.valid) return;
    rename(input.value);
    form.changed();
  };
  function remove() {
    parts.splice(cut.chosen, 1);
    cut.chosen = 0;
    form.changed();
  }
  return [
    div(
      "group",
      menu(kind, options, String(cut.chosen), (index) => (cut.chosen = Number(index))),
      actionButton("Remove", remove),
    ),
    row("Name", withKey("Name", input)),
  ];
}

/**
 * @param {ViewportContent} content
 * @param {LiveForm} form
 * @param {(by: Pair) => void} nudge
 */
function nudgeWithKeys(content, form, nudge) {
  content.onKey = ({ key }) => {
    const step = ARROW_KEYS[key];
    if (!step) return false;
    nudge(step);
    form.changed();
    return true;
  };
}

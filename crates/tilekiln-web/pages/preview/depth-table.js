// The table of a board's occlusion depths. A cell's depth counts the tall cells that stand in front
// of it, and the board's cap is the greatest depth that the settings allow.

import { dimText, div, html } from "../shared/elements.js";
import { collapsible, paginate } from "../shared/lists.js";
import { pluralize } from "../shared/text.js";
import { withKey } from "../shared/ui-state.js";
import { actionButton } from "./controls.js";

/** @import { Cell } from "../shared/types.js" */
/** @import { Board } from "./types.js" */

/**
 * Lists the terrains and sprites on a cell from the ground up, such as "grass + tree".
 * @param {Board} board
 * @param {Cell} cell
 */
export function describeCellContents({ rows, legend }, [x, y]) {
  // Spreading splits the row by code point, so a symbol such as an emoji counts as one cell.
  const symbol = [...rows[y]][x];
  return legend[symbol].join(" + ") || "empty";
}

/**
 * Returns the cells whose depth is greater than `limit`, with the deepest first.
 * @param {Board} board
 * @param {number} limit
 */
function cellsDeeperThan({ depths }, limit) {
  /** @type {Cell[][]} */
  const cellsByDepth = [];
  for (let y = 0; y < depths.length; y++) {
    for (let x = 0; x < depths[y].length; x++) {
      const depth = depths[y][x];
      if (depth <= limit) continue;
      cellsByDepth[depth] ??= [];
      cellsByDepth[depth].push([x, y]);
    }
  }
  return cellsByDepth.reverse().flat();
}

/**
 * Returns the cells whose depth exceeds the board's cap, or none if it has no cap.
 * @param {Board} board
 */
export function cellsOverCap(board) {
  return board.cap === null ? [] : cellsDeeperThan(board, board.cap);
}

/**
 * Creates a line that counts the cells over the cap, and a collapsible table of every occluded
 * cell.
 * @param {string} key Identifies the board across re-renders.
 * @param {Board} board
 * @param {(cell: Cell) => void} onSelect Called when the user clicks a cell's coordinates.
 */
export function depthTable(key, board, onSelect) {
  const cells = cellsDeeperThan(board, 0);
  function createTable() {
    const headings = ["Cell", "Depth", "Height", "Holds"].map((title) => html("th", {}, title));
    const head = html("thead", {}, html("tr", {}, ...headings));
    const body = html("tbody", {});
    const options = { key: `depths:${key}`, container: body, initialCount: 50 };
    const moreButton = paginate(options, cells, (cell) => depthRow(board, cell, onSelect));
    return [withKey(`table:${key}`, div("depths", html("table", {}, head, body), moreButton))];
  }
  const summary =
    board.cap === null
      ? "No occlusion cap"
      : `${pluralize(cellsOverCap(board).length, "cell")} over the occlusion cap of ${board.cap}`;
  const title = `${pluralize(cells.length, "cell")} with something tall in front`;
  return div(
    "stack",
    dimText(summary),
    collapsible(`depths:${key}`, title, createTable, cells.length > 0),
  );
}

/**
 * Creates the table row for one cell. It is coloured as an error if the cell is over the cap.
 * @param {Board} board
 * @param {Cell} cell
 * @param {(cell: Cell) => void} onSelect
 */
function depthRow(board, [x, y], onSelect) {
  const depth = board.depths[y][x];
  const isOverCap = board.cap !== null && depth > board.cap;
  const columns = [
    actionButton(`${x}, ${y}`, () => onSelect([x, y])),
    String(depth),
    String(board.heights[y][x]),
    describeCellContents(board, [x, y]),
  ];
  return html(
    "tr",
    { className: isOverCap ? "error" : "" },
    ...columns.map((content) => html("td", {}, content)),
  );
}

// The two tables at the top of the report, which count the findings by rule and by folder. Clicking
// a row filters the report by that rule or folder.

import { button, div, html } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { withKey } from "../shared/ui-state.js";
import { filters, folderLabel } from "./filters.js";

/** @import { FindingCount, Listing } from "./types.js" */

/**
 * Creates both tables, or none if there are no findings.
 * @param {Listing} listing
 * @param {() => void} onFilterChange
 */
export function overviewTables({ rules, folders }, onFilterChange) {
  if (rules.length === 0) return [];
  return [countTable("rule", rules, onFilterChange), countTable("folder", folders, onFilterChange)];
}

/**
 * @param {"rule" | "folder"} kind
 * @param {FindingCount[]} counts
 * @param {() => void} onFilterChange
 */
function countTable(kind, counts, onFilterChange) {
  const rows = withKey(`counts:${kind}`, div("counts"));
  const moreButton = paginate({ key: kind, container: rows, initialCount: 100 }, counts, (count) =>
    countRow(kind, count, onFilterChange),
  );
  return div("stack", html("h2", {}, `By ${kind}`), rows, moreButton);
}

/**
 * Creates a table row, which is a button that turns the filter for its rule or folder on and off.
 * @param {"rule" | "folder"} kind
 * @param {FindingCount} count
 * @param {() => void} onFilterChange
 */
function countRow(kind, { name, level, count }, onFilterChange) {
  function toggleFilter() {
    filters[kind] = filters[kind] === name ? "" : name;
    onFilterChange();
  }
  const number = html("span", { className: "level" }, count.toLocaleString("en"));
  const row = button(`${kind}:${name}`, toggleFilter, number, folderLabel(name));
  row.className = level;
  row.ariaPressed = String(filters[kind] === name);
  return row;
}

/**
 * Creates a button for each active rule or folder filter, which turns that filter off.
 * @param {() => void} onFilterChange
 */
export function clearFilterButtons(onFilterChange) {
  const buttons = [];
  for (const kind of /** @type {const} */ (["rule", "folder"])) {
    if (!filters[kind]) continue;
    const clear = () => {
      filters[kind] = "";
      onFilterChange();
    };
    const clearButton = button(`clear:${kind}`, clear, `${folderLabel(filters[kind])} ✕`);
    clearButton.title = `Show every ${kind}`;
    buttons.push(clearButton);
  }
  return buttons;
}

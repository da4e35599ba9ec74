// Shows the outcome of the latest check or build: a short status in the header, and a collapsible
// list of findings under it.

import { byId, dimText, div, html, withInlineCode } from "../shared/elements.js";
import { collapsible } from "../shared/lists.js";
import { runTimestamp } from "../shared/runs.js";
import { LEVEL_NOUNS, pluralize } from "../shared/text.js";
import { preservingUiState, withKey } from "../shared/ui-state.js";

/** @import { Level, Run } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { RunStatus } from "./types.js" */

/**
 * The severity levels, with the most severe first.
 * @type {Level[]}
 */
const LEVELS = ["error", "warn", "note"];

/**
 * Updates the header's status and time, the window's title, and the list of findings.
 * @param {{ run?: Run, status?: RunStatus, art?: Art }} current The latest run, its findings, and
 *   the art that is on screen.
 * @param {Error} [loadError] The error, if the page could not load one of its files.
 */
export function showStatus({ run, status, art }, loadError) {
  // A fatal error means that there are no up-to-date findings, so it is shown in their place.
  let fatalError = run?.error;
  if (loadError)
    fatalError ??= `${loadError.message} Keep this page in the output folder, and build again.`;
  const counts = fatalError ? {} : (status?.counts ?? {});
  const levels = LEVELS.filter((level) => counts[level]);
  const totals = levels.map((level) => pluralize(counts[level] ?? 0, LEVEL_NOUNS[level]));
  const worstLevel = fatalError ? "error" : (levels[0] ?? "");
  const hasFailed = worstLevel === "error";
  const isCheck = run?.purpose === "check";

  const badge = byId("status");
  badge.className = worstLevel;
  const isEdit = run?.purpose === "edit";
  if (isEdit) badge.textContent = fatalError ? "Stopped" : (totals[0] ?? "No faults");
  else if (hasFailed) badge.textContent = isCheck ? "Check failed" : "Build failed";
  else badge.textContent = totals[0] ?? (isCheck ? "Checked" : "Built");
  byId("time").replaceChildren(runTimestamp(run));
  document.title = `${hasFailed ? "Failed: " : ""}tilekiln ${isEdit ? "edit" : "preview"}`;

  // The editor has the report as a tab. A list that came and went with each edit would move the view.
  if (isEdit && !fatalError) return byId("findings").replaceChildren();

  const sentences = [];
  if (fatalError) sentences.push("It could not run.");
  else if (totals.length > 0) sentences.push(`${totals.join(", ")}.`);
  // Only the art of a failed build is loaded from a folder of its own.
  if (art?.folder && !fatalError) sentences.push("The art below failed, and was not published.");
  else if (art && (hasFailed || isCheck)) sentences.push("The art below is from an earlier build.");
  const title = sentences.join(" ");

  function createContent() {
    const children = fatalError ? [html("pre", {}, fatalError)] : findingList(status);
    return [withKey("findings", div("stack", ...children))];
  }
  // Each level has its own key, so that collapsing the warnings does not hide a later error.
  const key = `findings:${fatalError ? "error text" : worstLevel}`;
  const panel = collapsible(key, title, createContent, hasFailed);
  panel.className = worstLevel;
  preservingUiState(() => byId("findings").replaceChildren(title ? panel : ""));
}

/**
 * Creates a link to the full report, followed by the findings that the preview has.
 * @param {RunStatus | undefined} status
 */
function findingList(status) {
  const { counts = {}, findings = [] } = status ?? {};
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  // With no findings, this list is only shown after a check, which does not update the art.
  if (total === 0) return [dimText("Build again to see the art as it is now.")];

  const linkText = `See ${pluralize(total, "finding")} by cause, drawn on the art`;
  const reportLink = withKey("report", html("a", { href: "report.html" }, linkText));
  const items = findings.map(({ level, file, message, rule, help }) => {
    const fileName = html("span", { className: "level" }, file);
    const headline = html("p", {}, fileName, ": ", ...withInlineCode(message), ` [${rule}]`);
    return div(level, headline, dimText(...withInlineCode(help)));
  });
  const omitted = total - findings.length;
  return [reportLink, ...items, omitted > 0 ? dimText(`The report has the other ${omitted}.`) : ""];
}

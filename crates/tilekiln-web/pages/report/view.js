// The body of the report, which report.html and the editor both show.

import { button, div, html, searchBox, withInlineCode } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { pluralize } from "../shared/text.js";
import { preservingUiState } from "../shared/ui-state.js";
import { filters, findingFilter } from "./filters.js";
import { groupSection } from "./findings.js";
import { clearFilterButtons, overviewTables } from "./overview.js";
import { spriteLists } from "./sprites.js";

/** @import { ReportSource } from "./types.js" */

/**
 * Creates the report's elements. Also returns a function that fills them again from the source.
 * @param {ReportSource} source
 */
export function reportBody(source) {
  const { listing } = source;
  // A filter whose findings are gone would only hide the new ones.
  if (!listing.rules.some(({ name }) => name === filters.rule)) filters.rule = "";
  if (!listing.folders.some(({ name }) => name === filters.folder)) filters.folder = "";

  const overview = html("div", { id: "overview" });
  const activeFilters = div("bar");
  const entries = html("div", { id: "entries", className: "stack" });
  const spriteSection = div("stack");
  const search = searchBox("Search files, sprites and messages", filters.search, (text) => {
    filters.search = text;
    update();
  });

  function clearFilters() {
    Object.assign(filters, { search: "", rule: "", folder: "" });
    search.value = "";
    update();
  }

  function fill() {
    const passesFilters = findingFilter();
    const matches = listing.entries
      .map((group) => ({ group, findings: group.findings.filter(passesFilters) }))
      .filter(({ findings }) => findings.length > 0);
    const sections = div("stack");
    const moreButton = paginate(
      { key: "entries", container: sections, initialCount: 12 },
      matches,
      ({ group, findings }) => groupSection(group, findings, source),
    );
    entries.replaceChildren(sections, moreButton);
    overview.replaceChildren(...overviewTables(listing, update));
    activeFilters.replaceChildren(...clearFilterButtons(update));
    spriteSection.replaceChildren(...spriteLists(source));

    const hidden = listing.entries
      .flatMap(({ findings }) => findings)
      .filter((finding) => !passesFilters(finding));
    if (hidden.length === 0) return;
    const errors = hidden.filter(({ level }) => level === "error").length;
    const count = errors > 0 ? pluralize(errors, "error") : pluralize(hidden.length, "finding");
    const text = html(
      "span",
      { className: errors > 0 ? "error level" : "dim" },
      `The filters hide ${count}.`,
    );
    activeFilters.append(text, button("clear", clearFilters, "Show all"));
  }

  function update() {
    preservingUiState(fill);
  }

  fill();
  const filterBar = html("div", { id: "filters", className: "bar" }, search, activeFilters);
  const notes = listing.notes.map((note) =>
    html("p", { className: "advice" }, ...withInlineCode(note)),
  );
  return { elements: [overview, filterBar, entries, spriteSection, ...notes], update };
}

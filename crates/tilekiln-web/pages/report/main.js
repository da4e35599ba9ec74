// The entry point of the report. The report's data is embedded in its HTML file, so the page shows
// a new run of tilekiln by reloading itself.

import { byId, dimText, div, html, searchBox, withInlineCode } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { pollRuns, runTimestamp } from "../shared/runs.js";
import { preservingUiState, restoreUiState, saveUiState, uiState } from "../shared/ui-state.js";
import { readJsonBlock } from "./data.js";
import { filters, findingFilter } from "./filters.js";
import { groupSection } from "./findings.js";
import { clearFilterButtons, overviewTables } from "./overview.js";
import { spriteLists } from "./sprites.js";

/** @import { Run, UiState } from "../shared/types.js" */
/** @import { Listing, UnverifiedSprites } from "./types.js" */

/** @type {Listing} */
const listing = readJsonBlock("listing");
const originalHeadline = byId("headline").textContent;
const activeFilterBar = div("bar");
/**
 * The sprite lists are at the end of the file, so they are undefined until the page has loaded.
 * @type {UnverifiedSprites | undefined}
 */
let unverifiedSprites;
/**
 * The state that the page saved in the browser's history just before it reloaded itself. `place` is
 * its UI state, and `scroll` is the window's vertical scroll position.
 * @type {{ version?: string | null, place?: UiState, filters?: typeof filters, scroll?: number }}
 */
const beforeReload = history.state ?? {};
/** The content hash of the report that is on screen, once it is known. */
let version = beforeReload.version;

/** Rebuilds every part of the page that depends on the filters. */
function render() {
  const passesFilters = findingFilter();
  const matches = listing.entries
    .map((group) => ({ group, findings: group.findings.filter(passesFilters) }))
    .filter(({ findings }) => findings.length > 0);
  const isAllFilteredOut = matches.length === 0 && listing.entries.length > 0;

  preservingUiState(() => {
    byId("overview").replaceChildren(...overviewTables(listing, render));
    activeFilterBar.replaceChildren(...clearFilterButtons(render));
    const sections = div("stack");
    const moreButton = paginate(
      { key: "entries", container: sections, initialCount: 12 },
      matches,
      ({ group, findings }) => groupSection(group, findings, listing),
    );
    byId("entries").replaceChildren(
      sections,
      moreButton,
      isAllFilteredOut ? dimText("No finding matches.") : "",
    );
    byId("art").replaceChildren(...(unverifiedSprites ? spriteLists(unverifiedSprites) : []));
  });
}

/**
 * Reloads the page if the run wrote a different report. Otherwise it shows the run's time, and its
 * error if it has one. It always returns true, which tells `pollRuns` that the run was handled.
 * @param {Run | undefined} run
 */
function showRun(run) {
  if (run?.versions?.report) {
    // A newly opened page does not know its own hash, so it checks whether the run came after it
    // was opened.
    const isOutdated = version ? version !== run.versions.report : run.at > performance.timeOrigin;
    version = run.versions.report;
    if (isOutdated) {
      saveUiState();
      history.replaceState({ version, place: uiState, filters, scroll: scrollY }, "");
      location.reload();
      return true;
    }
  }
  const error = run?.error;
  const headline = error ? "The latest run failed" : originalHeadline;
  byId("headline").textContent = headline;
  document.title = `tilekiln: ${headline}`;
  byId("time").replaceChildren(runTimestamp(run));
  byId("failure").hidden = !error;
  byId("failure").textContent = error ? `${error}\n\nWhat follows is from an earlier run.` : "";
  byId("results").classList.toggle("stale", Boolean(error));
  return true;
}

Object.assign(filters, beforeReload.filters);
// The scroll positions are restored later, when the figures have given the page its full height.
Object.assign(uiState, beforeReload.place, { scrolls: {} });
const focusBeforeReload = uiState.focus;

const search = searchBox("Search files, sprites and messages", filters.search, (text) => {
  filters.search = text;
  render();
});
byId("filters").append(search, activeFilterBar);
for (const note of listing.notes) {
  byId("notes").append(html("p", { className: "advice" }, ...withInlineCode(note)));
}
render();

addEventListener("DOMContentLoaded", () => {
  unverifiedSprites = readJsonBlock("sprites");
  render();
  if (beforeReload.place) {
    uiState.scrolls = beforeReload.place.scrolls;
    uiState.focus = focusBeforeReload;
    restoreUiState();
    scrollTo(0, beforeReload.scroll ?? 0);
    history.replaceState({ version }, "");
  }
});
pollRuns(showRun);

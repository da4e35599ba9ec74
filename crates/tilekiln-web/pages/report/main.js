// The entry point of the report. The report's data is embedded in its HTML file, so the page shows
// a new run of tilekiln by reloading itself.

import { byId, copyableText } from "../shared/elements.js";
import { pollRuns, runTimestamp } from "../shared/runs.js";
import { restoreUiState, saveUiState, uiState } from "../shared/ui-state.js";
import { readJsonBlock } from "./data.js";
import { filters } from "./filters.js";
import { reportBody } from "./view.js";

/** @import { Run, UiState } from "../shared/types.js" */
/** @import { ReportSource } from "./types.js" */

const originalHeadline = byId("headline").textContent;

/**
 * The figures and the sprite lists are at the end of the file, and may be half read while the page
 * loads. So they are shown only once it has loaded.
 * @type {ReportSource}
 */
const source = {
  listing: readJsonBlock("listing"),
  sprites: undefined,
  figureOf: ({ place }) => source.sprites && readJsonBlock(`figure-${place}`),
  remedyControls: (key, { text }) => copyableText(key, text),
};

/**
 * The state that the page saved in the browser's history just before it reloaded itself. `place` is
 * its UI state, and `scroll` is the window's vertical scroll position.
 * @type {{ version?: string | null, place?: UiState, filters?: typeof filters, scroll?: number }}
 */
const beforeReload = history.state ?? {};
/** The content hash of the report that is on screen, once it is known. */
let version = beforeReload.version;

/**
 * Reloads the page if the run wrote a different report. Otherwise it shows the run's time, and its
 * error if it has one. It always returns true, which tells `pollRuns` that the run was handled.
 * @param {Run | undefined} run
 */
function showRun(run) {
  if (run?.versions?.report) {
    // A newly opened page does not know its own hash. One from the disk is as new as its opening,
    // but one from a server may have come out of the browser's cache.
    const mayBeOld = run.at > performance.timeOrigin || location.protocol !== "file:";
    const isOutdated = version ? version !== run.versions.report : mayBeOld;
    version = run.versions.report;
    if (isOutdated) {
      saveUiState();
      // The hash in the address keeps a server from answering that the page has not changed.
      const address = location.protocol === "file:" ? location.href : `?${version}`;
      history.replaceState({ version, place: uiState, filters, scroll: scrollY }, "", address);
      location.reload();
      return true;
    }
  }
  // A report that was written for a run that failed has that run's error, and nothing else.
  const ownError = readJsonBlock("error");
  const error = run?.error ?? ownError;
  const headline = error ? "The latest run failed" : originalHeadline;
  byId("headline").textContent = headline;
  document.title = `tilekiln: ${headline}`;
  byId("time").replaceChildren(runTimestamp(run));
  byId("failure").hidden = !error;
  byId("failure").textContent = ownError
    ? error
    : `${error}\n\nWhat follows is from an earlier run.`;
  byId("results").hidden = Boolean(ownError);
  byId("results").classList.toggle("stale", Boolean(error));
  return true;
}

Object.assign(filters, beforeReload.filters);
// The scroll positions are restored later, when the figures have given the page its full height.
Object.assign(uiState, beforeReload.place, { scrolls: {} });
const focusBeforeReload = uiState.focus;

const body = reportBody(source);
byId("results").append(...body.elements);

addEventListener("DOMContentLoaded", () => {
  source.sprites = readJsonBlock("sprites");
  body.update();
  if (beforeReload.place) {
    uiState.scrolls = beforeReload.place.scrolls;
    uiState.focus = focusBeforeReload;
    restoreUiState();
    scrollTo(0, beforeReload.scroll ?? 0);
    history.replaceState({ version }, "");
  }
  pollRuns(showRun);
});

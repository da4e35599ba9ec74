// Live reload without a server. tilekiln records each check or build (a "run") in a small file, and
// the pages poll that file.

import { html } from "./elements.js";
import { clamp } from "./geometry.js";

/** @import { Run } from "./types.js" */

const LATEST_RUN_URL = ".cache/latest-run.js";
const POLL_INTERVAL_MS = { min: 200, max: 30_000 };
/**
 * The polling interval as a fraction of the time since the last activity, so that an idle page
 * polls less and less often. It grows far more slowly under `tilekiln watch`, where a new build is
 * expected at any moment.
 */
const BACKOFF = { watching: 1 / 2000, notWatching: 1 / 5 };

/**
 * Loads one of tilekiln's data files, and returns the value in it. A page opened from the disk
 * cannot use `fetch`, so each data file is a script that stores its value on its own script
 * element.
 * @param {string} url
 * @returns {Promise<any>}
 */
export function loadDataScript(url) {
  const script = html("script", { src: url });
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(Reflect.get(script, "value"));
    script.onerror = () => reject(new Error(`Can't load ${url.split("?")[0]}.`));
    document.head.append(script);
  }).finally(() => script.remove());
}

/**
 * Polls for ever, and calls `showRun` once at the start and again for each new run. The run is
 * undefined if there is no record of one, as when the page was copied out of the output folder.
 * @param {(run: Run | undefined) => Promise<boolean> | boolean} showRun Returns false if it could
 *   not show the run, and is then called again after the next poll.
 */
export async function pollRuns(showRun) {
  let lastActivity = Date.now();
  let pollNow = () => {};
  for (const type of ["focus", "visibilitychange"]) {
    addEventListener(type, () => {
      lastActivity = Date.now();
      pollNow();
    });
  }
  /** @type {Run | undefined} */
  let latest;
  let isShown = false;
  for (;;) {
    // The time in the query string keeps the browser from using a cached copy.
    /** @type {Run | undefined} */
    const run = await loadDataScript(`${LATEST_RUN_URL}?${Date.now()}`).catch(() => latest);
    if (JSON.stringify(run) !== JSON.stringify(latest)) {
      latest = run;
      isShown = false;
      lastActivity = Date.now();
    }
    if (!isShown) isShown = await showRun(run);

    const backoff = run?.purpose === "watch" ? BACKOFF.watching : BACKOFF.notWatching;
    const interval = (Date.now() - lastActivity) * backoff;
    await new Promise((resolve) => {
      pollNow = () => resolve(undefined);
      setTimeout(pollNow, clamp(interval, POLL_INTERVAL_MS.min, POLL_INTERVAL_MS.max));
    });
  }
}

/**
 * Creates an element that shows the time of the run. Without a run, it shows when the page's file
 * was saved.
 * @param {Run | undefined} run
 */
export function runTimestamp(run) {
  const date = new Date(run?.at ?? document.lastModified);
  const text = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return html("time", { dateTime: date.toISOString() }, `${run ? "Last run" : "Saved"} ${text}`);
}

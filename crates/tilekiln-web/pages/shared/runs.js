// Following the runs of tilekiln, with no server.

const LATEST_RUN = ".cache/latest-run.js";
const POLL_MS = { least: 200, most: 30_000 };
/** The wait between two looks, as a share of the time for which nothing has happened. */
const PATIENCE = { watched: 1 / 2000, unwatched: 1 / 5 };

/** The value that a file of the build holds. @param {string} url @returns {Promise<any>} */
function loadValue(url) {
  const script = make("script", { src: url });
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(Reflect.get(script, "value"));
    script.onerror = () => reject(new Error(`Can't load ${url.split("?")[0]}.`));
    document.head.append(script);
  }).finally(() => script.remove());
}

/**
 * Shows each run in turn. A page that has been copied elsewhere learns of none, and is shown `undefined`.
 * @param {(run: Run | undefined) => Promise<boolean> | boolean} show Tells whether it could.
 */
async function followRuns(show) {
  let lastActive = Date.now();
  let wake = () => {};
  for (const type of ["focus", "visibilitychange"]) {
    addEventListener(type, () => {
      lastActive = Date.now();
      wake();
    });
  }
  /** @type {Run | undefined} */
  let latest;
  let isShown = false;
  for (;;) {
    /** @type {Run | undefined} */
    const run = await loadValue(`${LATEST_RUN}?${Date.now()}`).catch(() => latest);
    if (JSON.stringify(run) !== JSON.stringify(latest))
      [latest, isShown, lastActive] = [run, false, Date.now()];
    isShown ||= await show(run);
    const wait =
      (Date.now() - lastActive) * PATIENCE[run?.purpose === "watch" ? "watched" : "unwatched"];
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(wake, Math.min(Math.max(wait, POLL_MS.least), POLL_MS.most));
    });
  }
}

/** @param {Run | undefined} run */
function timeOf(run) {
  const date = new Date(run?.at ?? document.lastModified);
  const text = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return make("time", { dateTime: date.toISOString() }, `${run ? "Last run" : "Saved"} ${text}`);
}

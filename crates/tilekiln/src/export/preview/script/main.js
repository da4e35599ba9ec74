// The frame around the views, and the following of builds.

const POLL_MS = 200;
const VIEWS = new Map([
  ["Maps", mapsView],
  ["Boards", boardsView],
  ["Terrains", sandboxView],
  ["Pages", pagesView],
  ["Sprites", spritesView],
]);

/** @type {{ art?: Art, build?: string, statusText?: string }} What the page shows. */
const shown = {};
/** @type {{ status?: BuildStatus, data?: BuildData }} What the build's scripts last said. */
const received = {};

/** Called by preview.status.js. @param {BuildStatus} status */
function receiveStatus(status) {
  received.status = status;
}

/** Called by preview.data.js. @param {BuildData} data */
function receiveData(data) {
  received.data = data;
}

/** @param {string} file @returns {Promise<void>} */
function runScript(file) {
  const script = make("script", { src: `${file}?${Date.now()}` });
  return new Promise((resolve, reject) => {
    Object.assign(script, { onload: resolve, onerror: () => reject(new Error(file)) });
    document.head.append(script);
  }).finally(() => script.remove());
}

async function followBuilds() {
  try {
    await runScript("preview.status.js");
    const { status } = received;
    if (status) {
      showStatus(status);
      await showBuild(status.build ?? shown.build ?? "the last good one");
    }
  } catch (missing) {
    // After a first build that failed there is no data, and the findings say why.
    if (!received.status || received.status.build) {
      const error = `Can't load ${/** @type {Error} */ (missing).message}. Keep this page in the output folder, and build again.`;
      showStatus({ findings: [], error });
    }
  }
  setTimeout(followBuilds, POLL_MS);
}

/** @param {string} build */
async function showBuild(build) {
  if (build === shown.build) return;
  await runScript("preview.data.js");
  shown.art = received.data && (await loadArt(received.data));
  shown.build = build;
  render();
}

/** @param {BuildStatus} status */
function showStatus(status) {
  if (JSON.stringify(status) === shown.statusText) return;
  shown.statusText = JSON.stringify(status);
  const { build, error, findings } = status;
  const warnings = findings.filter(({ level }) => level === "warn").length;
  const worst = warnings > 0 ? "warning" : "note";
  const className = !build ? "error" : warnings > 0 ? "warn" : findings.length > 0 ? "note" : "";
  const summary = !build
    ? "Build failed"
    : findings.length > 0
      ? counted(warnings || findings.length, worst)
      : "Built";
  Object.assign(part("status"), { className, textContent: summary });
  document.title = `${build ? "" : "Failed: "}tilekiln preview`;

  const rank = (/** @type {string} */ level) => ["error", "warn", "note"].indexOf(level);
  const errorsFirst = [...findings].sort((a, b) => rank(a.level) - rank(b.level));
  const entries = errorsFirst
    .slice(0, 100)
    .map(({ level, file, message, rule, help }) =>
      make(
        "div",
        { className: level },
        make("p", {}, make("b", {}, file), `: ${message} [${rule}]`),
        remark(help),
      ),
    );
  Object.assign(part("findings"), { className, hidden: !className }).replaceChildren(
    make(
      "h2",
      {},
      build
        ? `The art builds, with ${worst}s`
        : "The build failed. Any art below is from the last good one.",
    ),
    error
      ? make("pre", {}, error)
      : make(
          "a",
          { href: "report.html" },
          `See ${counted(findings.length, "finding")} drawn on the art`,
        ),
    ...entries,
  );
}

/** @param {string} label @param {[value: string, text: string][]} options
 * @param {string} value @param {(value: string) => void} choose */
function menu(label, options, value, choose) {
  const select = make(
    "select",
    {},
    ...options.map(([key, text]) => make("option", { value: key, selected: key === value }, text)),
  );
  select.onchange = () => {
    choose(select.value);
    renderView();
  };
  return make("label", {}, label, select);
}

function currentView() {
  const { boards = {}, terrains = {} } = shown.art?.manifest ?? {};
  const hasMaps = Object.keys(shown.art?.maps ?? {}).length > 0;
  const first = hasMaps
    ? "Maps"
    : Object.keys(boards).length
      ? "Boards"
      : Object.keys(terrains).length
        ? "Terrains"
        : "Sprites";
  return [...VIEWS.keys()].find((name) => location.hash === `#${name.toLowerCase()}`) ?? first;
}

function render() {
  const link = (/** @type {string} */ name) =>
    make(
      "a",
      { href: `#${name.toLowerCase()}`, ariaCurrent: String(name === currentView()) },
      name,
    );
  part("views").replaceChildren(...[...VIEWS.keys()].map(link));

  const themes = [...(shown.art?.images.keys() ?? [])];
  chosen.theme = themes.includes(chosen.theme) ? chosen.theme : themes[0];
  const theme = menu(
    "Theme",
    themes.map((name) => [name, name]),
    chosen.theme,
    (name) => (chosen.theme = name),
  );
  theme.hidden = themes.length < 2 || currentView() === "Boards";
  const zooms = [0, 1, 2, 3, 4, 6, 8];
  const zoom = menu(
    "Zoom",
    zooms.map((times) => [String(times), times ? `${times}×` : "Fit"]),
    String(chosen.zoom),
    (times) => (chosen.zoom = Number(times)),
  );
  part("options").replaceChildren(theme, zoom);
  renderView();
}

function renderView() {
  const view = VIEWS.get(currentView());
  players = [];
  part("tip").hidden = true;
  part("view").className = chosen.zoom ? "" : "fit";
  part("view").replaceChildren(...(shown.art && view ? view(shown.art) : []));
}

addEventListener("hashchange", render);
requestAnimationFrame(playAnimations);
followBuilds();

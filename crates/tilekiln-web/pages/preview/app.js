// The frame that the preview and the editor share. It shows the view that the URL fragment names,
// and loads the new data after each run of tilekiln.

import { byId, dimText } from "../shared/elements.js";
import { loadDataScript } from "../shared/runs.js";
import { preservingUiState, restoreUiState, uiState, withKey } from "../shared/ui-state.js";
import { Art } from "./art.js";
import { atlasView, forgetCentredSprite } from "./atlas-view.js";
import { viewLink } from "./controls.js";
import { galleryView } from "./gallery-view.js";
import { playerView } from "./player-view.js";
import { hasErrors, sceneView } from "./scene-view.js";
import { spriteView } from "./sprite-view.js";
import { showStatus } from "./status.js";
import { terrainView } from "./terrain-view.js";
import { setPageRenderer, userPause } from "./updates.js";
import { forgetViewports } from "./viewport.js";

/** @import { Child, Run, UiState } from "../shared/types.js" */
/** @import { AppOptions, RunStatus, View } from "./types.js" */

/** A build that fails its checks is not published, but its art is written here for the preview. */
const DRAFT_FOLDER = ".cache/draft/";

/**
 * Makes a view of a function that needs art.
 * @param {(art: Art, name: string) => Child[]} create
 * @returns {View}
 */
export function withArt(create) {
  return (art, name) => (art ? create(art, name) : [dimText("No art has been built yet.")]);
}

/**
 * The preview's views, by their names in the URL fragment `#VIEW/NAME`.
 * @type {Map<string, View>}
 */
const views = new Map([
  ["maps", withArt((art, name) => sceneView(art, "maps", name))],
  ["boards", withArt((art, name) => sceneView(art, "boards", name))],
  ["terrains", withArt((art) => terrainView(art))],
  ["pages", withArt(atlasView)],
  ["sprites", withArt((art) => galleryView(art))],
  ["sprite", withArt((art, name) => spriteView(art, name))],
  ["set", withArt((art, name) => playerView(art, "set", name))],
  ["animation", withArt((art, name) => playerView(art, "animation", name))],
]);

/** @type {AppOptions} */
let app;

/**
 * The data that is on screen. The URLs that it came from are kept so that an unchanged file is not
 * loaded again.
 * @type {{ run?: Run, status?: RunStatus, statusUrl?: string, art?: Art, artUrl?: string }}
 */
const current = {};
/**
 * The view to show when the URL names none. It is chosen only once, so that a later build does not
 * move the user to another view.
 * @type {string | undefined}
 */
let defaultView;

/** Returns the view to show, and the name of the sprite, scene or animation to show in it. */
export function currentRoute() {
  const [view, ...nameParts] = location.hash.slice(1).split("/");
  if (views.has(view)) {
    const encodedName = nameParts.join("/").replace(/[+&]/g, encodeURIComponent);
    // Unlike decodeURIComponent, URLSearchParams does not throw on a malformed escape.
    return { view, name: new URLSearchParams(`name=${encodedName}`).get("name") ?? "" };
  }
  defaultView ??= app.firstView?.() ?? (current.art && firstNonEmptyView(current.art));
  return { view: defaultView ?? "sprites", name: "" };
}

/** @param {Art} art */
function firstNonEmptyView(art) {
  if (art.maps.length > 0) return "maps";
  if (art.boards.length > 0) return "boards";
  if (art.tiling.terrains.length > 0) return "terrains";
  return "sprites";
}

/** Rebuilds the tabs and the current view. */
function render() {
  const { art } = current;
  const { view, name } = currentRoute();
  // The views of one sprite, facing set or animation have no tab of their own.
  const titles = app.tabs(current.art, view);
  const activeTab = titles.find((tab) => tab.toLowerCase() === view) ?? "Sprites";
  const tabs = titles.map((tab) => tabLink(tab, tab === activeTab));
  preservingUiState(() => {
    forgetViewports();
    byId("tip").hidden = true;
    byId("views").replaceChildren(...tabs);
    byId("view").replaceChildren(...(views.get(view)?.(art, name) ?? []));
    app.onRender?.();
  });
}

/**
 * Creates the link for a tab. The Maps and Boards tabs are coloured as errors if one of their
 * scenes has an error.
 * @param {string} tab
 * @param {boolean} isActive
 */
function tabLink(tab, isActive) {
  const view = tab.toLowerCase();
  const scenes = view === "maps" || view === "boards" ? current.art?.[view] : undefined;
  const link = viewLink(view, "", tab);
  link.ariaCurrent = String(isActive);
  link.className = scenes?.some(hasErrors) ? "error" : "";
  return withKey(`tab:${tab}`, link);
}

/**
 * Loads and shows the results of a run. Returns false if it should be tried again later, because
 * a file failed to load.
 * @param {Run | undefined} run
 */
export async function showRun(run) {
  const artBefore = current.art;
  /** @type {Error | undefined} */
  const error = await loadRunFiles(run).catch((error) => error);
  await userPause();
  current.run = run;
  showStatus(current, error);
  // The editor's views also show the settings, which may change while the art does not.
  if (!run || current.art !== artBefore || !current.art || run.purpose === "edit") render();
  return !error;
}

/**
 * Loads the findings and the art that a run wrote. Throws if a file that should exist cannot be
 * loaded.
 * @param {Run | undefined} run
 */
async function loadRunFiles(run) {
  let versions = run?.versions;
  if (!versions) {
    // There is no record of a run, or the run stopped with an error. Keep what is on screen, or if
    // there is nothing yet, load whichever files are beside the page.
    if (current.statusUrl || run?.purpose === "edit") return;
    versions = { report: null, status: "any", data: "any", draft: null };
  }
  if (!versions.status) throw new Error("The latest build made no preview.");

  const [statusResult, artResult] = await Promise.allSettled([
    loadStatus(`preview.status.js?${versions.status}`),
    loadArt(versions.draft ? DRAFT_FOLDER : "", versions.draft ?? versions.data),
  ]);
  if (statusResult.status === "rejected") throw statusResult.reason;
  // If the first build failed, no art was published. Without a run's list of files, errors in the
  // findings are the only sign of that, so they excuse the missing art.
  const mayHaveNoArt = !run?.versions && current.status?.counts.error;
  if (artResult.status === "rejected" && !mayHaveNoArt) throw artResult.reason;
}

/**
 * Loads a run's findings, unless those from this URL are already loaded.
 * @param {string} url
 */
async function loadStatus(url) {
  if (url === current.statusUrl) return;
  current.status = await loadDataScript(url);
  current.statusUrl = url;
}

/**
 * Loads a build's art, unless that art is already on screen.
 * @param {string} folder
 * @param {string | null | undefined} version The content hash of the data file, or null if the build has no
 *   art.
 */
async function loadArt(folder, version) {
  const url = `${folder}preview.data.js?${version}`;
  if (url === current.artUrl) return;
  const art = version ? new Art(await loadDataScript(url), folder, showLoadError) : undefined;
  await art?.load(current.art);
  current.art = art;
  current.artUrl = url;
}

/**
 * Reports that one of a build's files failed to load, unless that build is not the one on screen.
 * @param {Error} error
 * @param {Art} art
 */
function showLoadError(error, art) {
  if (art === current.art) showStatus(current, error);
}

/**
 * The element that had the focus when the user left each URL, so that going back restores it.
 * @type {Map<string, UiState["focus"]>}
 */
const focusByUrl = new Map();

/**
 * Shows the view for a new URL fragment, and makes sure that the keyboard focus is not lost.
 * @param {HashChangeEvent} event
 */
function onNavigate({ oldURL, newURL }) {
  if (currentRoute().view !== "pages") forgetCentredSprite();
  render();
  focusByUrl.set(oldURL, uiState.focus);
  // If the focused element was part of the old view, the focus is now on the body or the view.
  if (!document.activeElement?.matches("body, #view")) return;
  byId("view").focus();
  uiState.focus = focusByUrl.get(newURL);
  restoreUiState();
}

/**
 * Starts the page. Pass each run to `showRun` from then on.
 * @param {AppOptions} options
 */
export function startApp(options) {
  app = options;
  for (const [name, view] of Object.entries(options.views ?? {})) views.set(name, view);
  setPageRenderer(render);
  addEventListener("hashchange", onNavigate);
}

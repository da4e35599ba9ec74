// The entry point of the preview. It shows the view that the URL fragment names, and loads the new
// data after each run of tilekiln.

import { byId, dimText } from "../shared/elements.js";
import { loadDataScript, pollRuns } from "../shared/runs.js";
import { preservingUiState, restoreUiState, uiState, withKey } from "../shared/ui-state.js";
import { Art } from "./art.js";
import { atlasView, forgetCentredSprite } from "./atlas-view.js";
import { viewLink } from "./controls.js";
import { galleryView } from "./gallery-view.js";
import { playerView } from "./player-view.js";
import { hasErrors, sceneView } from "./scene-view.js";
import { spriteView } from "./sprite-view.js";
import { showStatus } from "./status.js";
import { handleUndoShortcut, terrainView } from "./terrain-view.js";
import { setPageRenderer } from "./updates.js";
import { forgetViewports, isAnyPointerDown } from "./viewport.js";

/** @import { Child, Run, UiState } from "../shared/types.js" */
/** @import { RunStatus } from "./types.js" */

/** A build that fails its checks is not published, but its art is written here for the preview. */
const DRAFT_FOLDER = ".cache/draft/";
const TABS = ["Maps", "Boards", "Terrains", "Pages", "Sprites"];
/**
 * The function that creates each view, by the view's name in the URL fragment `#VIEW/NAME`.
 * @type {Map<string, (art: Art, name: string) => Child[]>}
 */
const VIEWS = new Map([
  ["maps", (art, name) => sceneView(art, "maps", name)],
  ["boards", (art, name) => sceneView(art, "boards", name)],
  ["terrains", terrainView],
  ["pages", atlasView],
  ["sprites", galleryView],
  ["sprite", spriteView],
  ["set", (art, name) => playerView(art, "set", name)],
  ["animation", (art, name) => playerView(art, "animation", name)],
]);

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
function currentRoute() {
  const [view, encodedName = ""] = location.hash.slice(1).split("/");
  if (VIEWS.has(view)) {
    // Unlike decodeURIComponent, URLSearchParams does not throw on a malformed escape.
    return { view, name: new URLSearchParams(`name=${encodedName}`).get("name") ?? "" };
  }
  if (current.art) defaultView ??= firstNonEmptyView(current.art);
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
  const activeTab = TABS.find((tab) => tab.toLowerCase() === view) ?? "Sprites";
  const tabs = TABS.map((tab) => tabLink(tab, tab === activeTab));
  preservingUiState(() => {
    forgetViewports();
    byId("tip").hidden = true;
    byId("views").replaceChildren(...tabs);
    if (art) byId("view").replaceChildren(...(VIEWS.get(view)?.(art, name) ?? []));
    else byId("view").replaceChildren(dimText("No art has been built yet."));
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
 * the user is dragging or a file failed to load.
 * @param {Run | undefined} run
 */
async function showRun(run) {
  // Re-rendering would replace the viewport, and so interrupt the drag.
  if (isAnyPointerDown()) return false;
  current.run = run;
  try {
    await loadRunFiles(run);
    showStatus(current);
    return true;
  } catch (error) {
    showStatus(current, /** @type {Error} */ (error));
    return false;
  }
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
    if (current.statusUrl) return;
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
 * Loads a build's art and re-renders the page, unless that art is already on screen.
 * @param {string} folder
 * @param {string | null} version The content hash of the data file, or null if the build has no
 *   art.
 */
async function loadArt(folder, version) {
  const url = `${folder}preview.data.js?${version}`;
  if (url === current.artUrl) return;
  const art = version ? new Art(await loadDataScript(url), folder, showLoadError) : undefined;
  if (current.art) await art?.preloadFrom(current.art);
  current.art = art;
  current.artUrl = url;
  render();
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
  // The focus falls back to the body when the focused element was part of the old view.
  if (document.activeElement !== document.body) return;
  byId("view").focus();
  uiState.focus = focusByUrl.get(newURL);
  restoreUiState();
}

setPageRenderer(render);
addEventListener("keydown", (event) => {
  if (currentRoute().view === "terrains") handleUndoShortcut(event);
});
addEventListener("hashchange", onNavigate);
pollRuns(showRun);

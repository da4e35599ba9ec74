// The entry point of the page that `tilekiln edit` serves.

import { button, byId, div, html } from "../shared/elements.js";
import { currentRoute, startApp, withArt } from "../preview/app.js";
import { routeHash } from "../preview/controls.js";
import { undoShortcut } from "../preview/gestures.js";
import { spriteView } from "../preview/sprite-view.js";
import { travelInPainting } from "../preview/terrain-view.js";
import { animationEditor } from "./animation-editor.js";
import { act, followRuns, state } from "./connection.js";
import { galleryEditor } from "./gallery-editor.js";
import { gridView } from "./grid-view.js";
import { patternView } from "./pattern-view.js";
import { placementEditor } from "./placement-editor.js";
import { questionsView } from "./questions-view.js";
import { reportView } from "./report-view.js";
import { setEditor } from "./set-editor.js";
import { sheetView } from "./sheet-view.js";
import { terrainEditor } from "./terrain-builder.js";
import { themeView } from "./theme-view.js";

/** @import { Art } from "../preview/art.js" */

const historyButtons = div("group");

/**
 * @param {Art | undefined} art
 * @param {string} view
 */
function tabs(art, view) {
  if (!state.has_settings) return ["Grid"];
  /** @type {(title: string, isNeeded: unknown) => string[]} */
  const optional = (title, isNeeded) => (isNeeded || view === title.toLowerCase() ? [title] : []);
  return [
    "Grid",
    ...optional("Questions", state.questions),
    "Sheets",
    "Sprites",
    "Terrains",
    "Themes",
    ...optional("Maps", art?.maps.length),
    ...optional("Boards", art?.boards.length),
    "Pages",
    "Report",
  ];
}

/** @param {"undo" | "redo"} way */
function historyButton(way) {
  const label = way === "undo" ? "Undo" : "Redo";
  const title = state[way] ? `${label}: ${state[way]}` : `Nothing to ${way}`;
  return Object.assign(
    button(`settings:${way}`, () => act(() => way), label),
    { title, ariaDisabled: String(!state[way]) },
  );
}

function onRender() {
  historyButtons.replaceChildren(historyButton("undo"), historyButton("redo"));
  // Every other view needs settings to write to.
  if (!state.has_settings && currentRoute().view !== "grid") location.replace(routeHash("grid"));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target } = event;
  // Text that is being typed has the browser's own undo.
  if (target instanceof HTMLInputElement && ["text", "search"].includes(target.type)) return;
  const way = undoShortcut(event);
  if (!way) return;
  const { view, name } = currentRoute();
  const isPainting =
    view === "terrains" && !name && target instanceof Element && target.matches(".viewport");
  const discard = document.querySelector(".trial:not([hidden]) [data-key=Discard]");
  if (isPainting) travelInPainting(way);
  // The latest change is the one that has not been saved.
  else if (way === "undo" && discard instanceof HTMLElement) discard.click();
  else act(() => way);
}

byId("status").before(historyButtons);
byId("status").onclick = () => (location.hash = routeHash("report"));
byId("view").after(html("div", { id: "refusal", role: "alert" }));
addEventListener("keydown", onKey);
startApp({
  tabs,
  onRender,
  firstView: () => (!state.has_settings ? "grid" : state.questions > 0 ? "questions" : undefined),
  views: {
    grid: gridView,
    questions: questionsView,
    sheets: sheetView,
    sprites: withArt(galleryEditor),
    sprite: withArt((art, name) => spriteView(art, name, placementEditor)),
    pattern: patternView,
    set: withArt(setEditor),
    animation: withArt(animationEditor),
    terrains: withArt(terrainEditor),
    themes: withArt(themeView),
    report: reportView,
  },
});
followRuns();

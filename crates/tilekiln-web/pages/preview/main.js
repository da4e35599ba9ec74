// The entry point of preview.html.

import { pollRuns } from "../shared/runs.js";
import { currentRoute, showRun, startApp } from "./app.js";
import { undoShortcut } from "./gestures.js";
import { travelInPainting } from "./terrain-view.js";

startApp({ tabs: () => ["Maps", "Boards", "Terrains", "Pages", "Sprites"] });
addEventListener("keydown", (event) => {
  const way = currentRoute().view === "terrains" && undoShortcut(event);
  if (way) travelInPainting(way);
});
pollRuns(showRun);

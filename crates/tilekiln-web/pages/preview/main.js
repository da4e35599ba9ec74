// The frame around the views, and the following of runs.

const DRAFT_FOLDER = ".cache/draft/";
const TABS = ["Maps", "Boards", "Terrains", "Pages", "Sprites"];
/** @type {Map<string, (art: Art, name: string) => Child[]>} */
const VIEWS = new Map([
  ["maps", (art, name) => scenesView(art, "maps", name)],
  ["boards", (art, name) => scenesView(art, "boards", name)],
  ["terrains", sandboxView],
  ["pages", pagesView],
  ["sprites", galleryView],
  ["sprite", setupView],
  ["set", (art, name) => playerView(art, "set", name)],
  ["animation", (art, name) => playerView(art, "animation", name)],
]);

/** What the page shows, and the addresses that it came from.
 * @type {{ run?: Run, status?: RunStatus, statusUrl?: string, art?: Art, artUrl?: string, firstView?: string }} */
const shown = {};

function currentRoute() {
  const [view, name = ""] = location.hash.slice(1).split("/");
  if (VIEWS.has(view)) return { view, name: new URLSearchParams(`name=${name}`).get("name") ?? "" };
  const { art } = shown;
  // It is chosen once, so that no save takes the user to another view.
  shown.firstView ??=
    art &&
    (art.maps.length > 0
      ? "maps"
      : art.boards.length > 0
        ? "boards"
        : art.tiling.terrains.length > 0
          ? "terrains"
          : "sprites");
  return { view: shown.firstView ?? "sprites", name: "" };
}

function render() {
  const { art } = shown;
  const { view, name } = currentRoute();
  const current = TABS.find((tab) => tab.toLowerCase() === view) ?? "Sprites";
  const tabs = TABS.map((tab) => {
    const scenes = tab === "Maps" ? art?.maps : tab === "Boards" ? art?.boards : [];
    const properties = {
      ariaCurrent: String(tab === current),
      className: scenes?.some(hasFailed) ? "error" : "",
    };
    return keyed(`tab:${tab}`, Object.assign(link(tab.toLowerCase(), "", tab), properties));
  });
  keepingPlace(() => {
    viewports.length = 0;
    part("tip").hidden = true;
    part("views").replaceChildren(...tabs);
    part("view").replaceChildren(
      ...(art ? (VIEWS.get(view)?.(art, name) ?? []) : [remark("No art has been built yet.")]),
    );
  });
}

/** With no word of a run, the page shows the files that are beside it. @param {Run | undefined} run */
async function showRun(run) {
  const versions =
    run?.versions ?? (shown.statusUrl ? undefined : { status: "any", data: "any", draft: null });
  // A new view would cut short a drag in this one.
  if (viewports.some(({ pointers }) => pointers.size > 0)) return false;
  shown.run = run;
  try {
    if (versions && !versions.status) throw new Error("The latest build made no preview.");
    if (versions) {
      const folder = versions.draft ? DRAFT_FOLDER : "";
      const version = versions.draft ?? versions.data;
      const loaded = await Promise.allSettled([
        loadStatus(`preview.status.js?${versions.status}`),
        loadArt(folder, version),
      ]);
      loaded.forEach((one, at) => {
        // After a first build that failed there is no art, and only a run could have said so.
        if (one.status === "rejected" && (at === 0 || run?.versions || !shown.status?.counts.error))
          throw one.reason;
      });
    }
    showStatus();
    return true;
  } catch (loss) {
    showStatus(/** @type {Error} */ (loss));
    return false;
  }
}

/** @param {string} url */
async function loadStatus(url) {
  if (url !== shown.statusUrl) [shown.status, shown.statusUrl] = [await loadValue(url), url];
}

/** @param {string} folder @param {string | null} version None if there is no art. */
async function loadArt(folder, version) {
  const url = `${folder}preview.data.js?${version}`;
  if (url === shown.artUrl) return;
  const art = version ? new Art(await loadValue(url), folder) : undefined;
  if (shown.art) await art?.takeOver(shown.art);
  [shown.art, shown.artUrl] = [art, url];
  render();
}

/** What had the focus at each address, for the way back. @type {Map<string, Place["focus"]>} */
const focusByAddress = new Map();
addEventListener("hashchange", ({ oldURL, newURL }) => {
  if (currentRoute().view !== "pages") pageChoices.sought = "";
  render();
  focusByAddress.set(oldURL, place.focus);
  if (document.activeElement !== document.body) return;
  part("view").focus();
  place.focus = focusByAddress.get(newURL);
  restorePlace();
});
followRuns(showRun);

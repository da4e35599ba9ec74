// The report as a whole. It is one file, so it follows the runs by loading itself again.

/** @type {Listing} */
const listing = dataBlock("listing");
const ownHeadline = part("headline").textContent;
const chips = box("bar");
/** @type {SpriteLists | undefined} */
let sprites;
/** What the page left for itself when it last loaded itself again.
 * @type {{ version?: string | null, place?: Place, filters?: typeof filters, scroll?: number }} */
const handedOver = history.state ?? {};
let version = handedOver.version;

function render() {
  const passes = findingFilter();
  const found = listing.entries.map((entry) => ({
    entry,
    findings: entry.findings.filter(passes),
  }));
  const shown = found.filter(({ findings }) => findings.length > 0);
  keepingPlace(() => {
    part("overview").replaceChildren(...overviewOf(listing, render));
    chips.replaceChildren(...filterChips(render));
    const entries = box("stack");
    const more = growingList(
      { key: "entries", container: entries, first: 12 },
      shown,
      ({ entry, findings }) => entrySection(entry, findings, listing),
    );
    part("entries").replaceChildren(
      entries,
      more,
      shown.length === 0 && found.length > 0 ? remark("No finding matches.") : "",
    );
    part("art").replaceChildren(...(sprites ? spriteLists(sprites) : []));
  });
}

/** @param {Run | undefined} run */
function showRun(run) {
  if (run?.versions?.report) {
    const isOutdated = version ? version !== run.versions.report : run.at > performance.timeOrigin;
    version = run.versions.report;
    if (isOutdated) {
      notePlace();
      history.replaceState({ version, place, filters, scroll: scrollY }, "");
      location.reload();
      return true;
    }
  }
  const headline = run?.error ? "The latest run failed" : ownHeadline;
  part("headline").textContent = headline;
  document.title = `tilekiln: ${headline}`;
  part("time").replaceChildren(timeOf(run));
  const failure = `${run?.error}\n\nWhat follows is from an earlier run.`;
  Object.assign(part("failure"), { hidden: !run?.error, textContent: run?.error ? failure : "" });
  part("results").classList.toggle("stale", Boolean(run?.error));
  return true;
}

Object.assign(filters, handedOver.filters);
Object.assign(place, handedOver.place, { scrolls: {} });
const handedFocus = place.focus;
const search = searchBox("Search files, sprites and messages", filters.search, (text) => {
  filters.search = text;
  render();
});
part("filters").append(search, chips);
part("notes").append(
  ...listing.notes.map((note) => make("p", { className: "advice" }, ...prose(note))),
);
render();
addEventListener("DOMContentLoaded", () => {
  sprites = dataBlock("sprites");
  render();
  if (handedOver.place) {
    Object.assign(place, { scrolls: handedOver.place.scrolls, focus: handedFocus });
    restorePlace();
    scrollTo(0, handedOver.scroll ?? 0);
    history.replaceState({ version }, "");
  }
});
followRuns(showRun);

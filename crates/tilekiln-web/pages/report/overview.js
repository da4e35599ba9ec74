// The counts by rule and by folder, and the filters that they set.

const filters = { search: "", rule: "", folder: "" };

/** @param {Listing} listing @param {() => void} update */
function overviewOf({ rules, folders }, update) {
  /** @param {"rule" | "folder"} kind @param {Count[]} counts */
  const table = (kind, counts) => {
    const rows = keyed(`counts:${kind}`, box("counts"));
    const more = growingList(
      { key: kind, container: rows, first: 100 },
      counts,
      ({ name, level, count }) => {
        const toggle = () => {
          filters[kind] = filters[kind] === name ? "" : name;
          update();
        };
        const row = button(
          `${kind}:${name}`,
          toggle,
          make("span", { className: "level" }, count.toLocaleString("en")),
          folderTitle(name),
        );
        return Object.assign(row, {
          className: level,
          ariaPressed: String(filters[kind] === name),
        });
      },
    );
    return box("stack", make("h2", {}, `By ${kind}`), rows, more);
  };
  return rules.length > 0 ? [table("rule", rules), table("folder", folders)] : [];
}

/** A button for each filter of the overview that is on. @param {() => void} update */
function filterChips(update) {
  return /** @type {const} */ (["rule", "folder"])
    .filter((kind) => filters[kind])
    .map((kind) => {
      const clear = () => {
        filters[kind] = "";
        update();
      };
      return Object.assign(button(`clear:${kind}`, clear, `${folderTitle(filters[kind])} ✕`), {
        title: `Show every ${kind}`,
      });
    });
}

/** Tells whether a finding passes the filters. */
function findingFilter() {
  const matches = matcher(filters.search);
  return (/** @type {Finding} */ finding) =>
    (!filters.rule || finding.rule === filters.rule) &&
    (!filters.folder || folderOf(finding) === filters.folder) &&
    (!filters.search ||
      matches(`${finding.file} ${finding.sprite ?? ""} ${finding.rule} ${finding.message}`));
}

// An entry for each cause, with a card for each of its findings.

/** How many cards an entry starts with. Those of a known cause are much alike. */
const FIRST_CARDS = { known: 2, unknown: 6 };
const MOST_FOLDERS_NAMED = 3;

/** The value that an element of the page holds, once that has been read. @param {string} id */
function dataBlock(id) {
  const text = document.getElementById(id)?.textContent;
  return text ? JSON.parse(text) : undefined;
}

/** @param {Finding} finding */
function folderOf({ file }) {
  return file.includes("/") ? file.slice(0, file.lastIndexOf("/")) : ".";
}

/** @param {string} folder */
function folderTitle(folder) {
  return folder === "." ? "the project's folder" : folder;
}

/** @param {Entry} entry @param {Finding[]} findings Those that pass the filters. @param {Listing} listing */
function entrySection(entry, findings, { explanations }) {
  const rules = [...new Set(entry.findings.map(({ rule }) => rule))];
  const folders = [...new Set(findings.map(folderOf))];
  const others = folders.length - MOST_FOLDERS_NAMED;
  const where =
    folders.slice(0, MOST_FOLDERS_NAMED).map(folderTitle).join(", ") +
    (others > 0 ? ` and ${counted(others, "more folder")}` : "");
  const key = entry.title ?? `${entry.level} ${rules[0]}`;
  const paragraphs = (/** @type {string} */ rule) =>
    explanations[rule].split("\n\n").map((text) => text.replaceAll("\n", " "));

  const cards = box("cards");
  const first = entry.title ? FIRST_CARDS.known : FIRST_CARDS.unknown;
  const more = growingList({ key, container: cards, first, step: 20 }, findings, findingCard);
  const unlisted = entry.count - entry.findings.length;
  const shown = findings.length < entry.findings.length ? `${findings.length} of ` : "";
  return make(
    "section",
    { className: `stack ${entry.level}` },
    make(
      "p",
      { className: "level" },
      `${shown}${counted(entry.count, LEVEL_NOUNS[entry.level])} · ${rules.join(", ")}`,
    ),
    make("h2", {}, ...prose(entry.title ?? paragraphs(rules[0])[0])),
    remark(`In ${where}`),
    ...entry.remedies.map(([advice, text], at) =>
      fold(
        `remedy:${at}:${key}`,
        advice,
        () => [copyable(`${at}:${key}`, text)],
        Boolean(entry.title) || !text.startsWith("["),
      ),
    ),
    ...rules.map((rule) =>
      fold(`about:${rule}:${key}`, `About ${rule}`, () =>
        paragraphs(rule).map((text) => make("p", {}, ...prose(text))),
      ),
    ),
    cards,
    more,
    unlisted > 0
      ? remark(
          ...prose(
            `There is no room here for ${counted(unlisted, "more finding")}. \`tilekiln check\` lists them all.`,
          ),
        )
      : "",
  );
}

/** @param {Finding} finding */
function findingCard({ place, file, line, message, help, command }) {
  /** @type {Figure | undefined} */
  const figure = document.readyState === "loading" ? undefined : dataBlock(`figure-${place}`);
  return make(
    "article",
    { className: "stack" },
    make("h3", {}, line === null ? file : `${file}:${line}`),
    make("p", {}, ...prose(`${message}.`)),
    !figure ? "" : "art" in figure ? artFigure(figure.art) : sightlineFigure(figure.sightline),
    make("p", { className: "help" }, ...prose(help)),
    command ? copyable(command, command) : "",
  );
}

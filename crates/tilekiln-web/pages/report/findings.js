// The main list of the report: a section for each group of findings that share a cause, with a card
// for each finding.

import { copyableText, dimText, div, html, withInlineCode } from "../shared/elements.js";
import { collapsible, paginate } from "../shared/lists.js";
import { LEVEL_NOUNS, pluralize } from "../shared/text.js";
import { readJsonBlock } from "./data.js";
import { spriteFigure } from "./figure.js";
import { folderLabel, folderOf } from "./filters.js";
import { sightlineFigure } from "./sightline.js";

/** @import { Figure, Finding, FindingGroup, Listing } from "./types.js" */

/**
 * How many cards a section shows at first. Findings with a known common cause look alike, so fewer
 * are needed.
 */
const INITIAL_CARDS = { knownCause: 2, unknownCause: 6 };
/** A section names this many of its folders, and only counts the rest. */
const MAX_NAMED_FOLDERS = 3;

/**
 * Creates the section for one group: its cause, the ways to fix it, the documentation of its rules,
 * and its findings.
 * @param {FindingGroup} group
 * @param {Finding[]} findings The group's findings that pass the filters.
 * @param {Listing} listing
 */
export function groupSection(group, findings, { explanations }) {
  const rules = [...new Set(group.findings.map(({ rule }) => rule))];
  const key = group.title ?? `${group.level} ${rules[0]}`;
  const hasKnownCause = Boolean(group.title);

  const filteredCount = findings.length < group.findings.length ? `${findings.length} of ` : "";
  const total = pluralize(group.count, LEVEL_NOUNS[group.level]);
  const heading = group.title ?? splitParagraphs(explanations[rules[0]])[0];
  const section = html(
    "section",
    { className: `stack ${group.level}` },
    html("p", { className: "level" }, `${filteredCount}${total} · ${rules.join(", ")}`),
    html("h2", {}, ...withInlineCode(heading)),
    dimText(`In ${describeFolders(findings)}`),
  );

  for (const [index, [advice, text]] of group.remedies.entries()) {
    // A settings snippet starts with a TOML header. It starts collapsed unless the cause is known.
    const startsOpen = hasKnownCause || !text.startsWith("[");
    const content = () => [copyableText(`${index}:${key}`, text)];
    section.append(collapsible(`remedy:${index}:${key}`, advice, content, startsOpen));
  }
  for (const rule of rules) {
    const content = () =>
      splitParagraphs(explanations[rule]).map((text) => html("p", {}, ...withInlineCode(text)));
    section.append(collapsible(`about:${rule}:${key}`, `About ${rule}`, content));
  }

  const cards = div("cards");
  const initialCount = hasKnownCause ? INITIAL_CARDS.knownCause : INITIAL_CARDS.unknownCause;
  const moreButton = paginate(
    { key, container: cards, initialCount, step: 20 },
    findings,
    findingCard,
  );
  section.append(cards, moreButton);

  const omitted = group.count - group.findings.length;
  if (omitted > 0) {
    const text = `There is no room here for ${pluralize(omitted, "more finding")}. \`tilekiln check\` lists them all.`;
    section.append(dimText(...withInlineCode(text)));
  }
  return section;
}

/**
 * Splits hard-wrapped text at its blank lines, and joins each paragraph into one line.
 * @param {string} text
 */
function splitParagraphs(text) {
  return text.split("\n\n").map((paragraph) => paragraph.replaceAll("\n", " "));
}

/**
 * Lists the folders that the findings are in, such as "a, b, c and 2 more folders".
 * @param {Finding[]} findings
 */
function describeFolders(findings) {
  const folders = [...new Set(findings.map(folderOf))];
  const named = folders.slice(0, MAX_NAMED_FOLDERS).map(folderLabel).join(", ");
  const rest = folders.length - MAX_NAMED_FOLDERS;
  return rest > 0 ? `${named} and ${pluralize(rest, "more folder")}` : named;
}

/**
 * Creates the card for one finding: its file, its message, its figure and how to fix it.
 * @param {Finding} finding
 */
function findingCard({ place: index, file, line, message, help, command }) {
  return html(
    "article",
    { className: "stack" },
    html("h3", {}, line === null ? file : `${file}:${line}`),
    html("p", {}, ...withInlineCode(`${message}.`)),
    findingFigure(index),
    html("p", { className: "help" }, ...withInlineCode(help)),
    command ? copyableText(command, command) : "",
  );
}

/**
 * Creates the figure of the finding with this index, or returns "" if it has none.
 * @param {number} index
 */
function findingFigure(index) {
  // The figures are at the end of the file, and may be half read while the page loads. The report
  // is rendered again once it has loaded.
  if (document.readyState === "loading") return "";
  /** @type {Figure | undefined} */
  const figure = readJsonBlock(`figure-${index}`);
  if (!figure) return "";
  return "art" in figure ? spriteFigure(figure.art) : sightlineFigure(figure.sightline);
}

// The main list of the report: a section for each group of findings that share a cause, with a card
// for each finding.

import { dimText, div, html, withInlineCode } from "../shared/elements.js";
import { collapsible, paginate } from "../shared/lists.js";
import { LEVEL_NOUNS, pluralize } from "../shared/text.js";
import { spriteFigure } from "./figure.js";
import { folderLabel, folderOf } from "./filters.js";
import { sightlineFigure } from "./sightline.js";

/** @import { Finding, FindingGroup, ReportSource } from "./types.js" */

/**
 * How many cards a section shows at first. Findings with a known common cause look alike, so fewer
 * are needed.
 */
const INITIAL_CARDS = { knownCause: 2, unknownCause: 6 };
/** The title of each kind of remedy. */
const REMEDY_TITLES = {
  tile: "If that is so, give [grid] this tile",
  sections: "If that is so, add this to the settings",
  waiver: "To leave this art unchecked, add this to the settings",
  fix: "To have the art moved or padded",
  accept: "If that is meant, accept them all",
};

/** A section names this many of its folders, and only counts the rest. */
const MAX_NAMED_FOLDERS = 3;

/**
 * Creates the section for one group: its cause, the ways to fix it, the documentation of its rules,
 * and its findings.
 * @param {FindingGroup} group
 * @param {Finding[]} findings The group's findings that pass the filters.
 * @param {ReportSource} source
 */
export function groupSection(group, findings, source) {
  const { explanations } = source.listing;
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

  for (const remedy of group.remedies) {
    const remedyKey = `${remedy.kind}:${key}`;
    const content = () => [keysOf(remedy.text), source.remedyControls(remedyKey, remedy)];
    const title = REMEDY_TITLES[remedy.kind];
    section.append(collapsible(`remedy:${remedyKey}`, title, content, remedy.kind !== "waiver"));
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
    (finding) =>
      findingCard(finding, source, !group.remedies.some(({ kind }) => kind === "accept")),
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
 * Names the keys in a long block of settings, where the list of sprites would push them out of sight.
 * @param {string} settings
 */
function keysOf(settings) {
  if (!settings.includes("sprites = [\n")) return "";
  const keys = new Set(settings.match(/^(?!sprites )\w+ = .*/gm));
  return dimText(...withInlineCode(`It sets ${[...keys].map((key) => `\`${key}\``).join(", ")}.`));
}

/**
 * Creates the card for one finding: its file, its message, its figure and how to fix it.
 * @param {Finding} finding
 * @param {ReportSource} source
 * @param {boolean} offersAccept False if the finding's whole group is accepted at once.
 */
function findingCard(finding, source, offersAccept) {
  const { file, line, message, help, accept } = finding;
  const figure = source.figureOf(finding);
  return html(
    "article",
    { className: "stack" },
    html("h3", {}, line === null ? file : `${file}:${line}`),
    html("p", {}, ...withInlineCode(`${message}.`)),
    figure && "art" in figure ? spriteFigure(figure.art) : "",
    figure && "sightline" in figure ? sightlineFigure(figure.sightline) : "",
    html("p", { className: "help" }, ...withInlineCode(help)),
    accept && offersAccept ? source.remedyControls(accept.text, accept) : "",
    source.findingControls?.(finding) ?? "",
  );
}

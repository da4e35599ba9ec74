// The Report tab. It is the report, with a button wherever report.html has text to copy.

import { button, dimText, div, html } from "../shared/elements.js";
import { withKey } from "../shared/ui-state.js";
import { viewLink } from "../preview/controls.js";
import { reportBody } from "../report/view.js";
import { act, edit, query } from "./connection.js";

/** @import { Art } from "../preview/art.js" */
/** @import { Finding, Remedy } from "../report/types.js" */
/** @import { ReportData } from "./types.js" */

/** @param {Art | undefined} art */
export function reportView(art) {
  /** @type {{ value?: ReportData, error?: string }} */
  const { value: report, error } = query("report", "report");
  if (!report) return [dimText(error ?? "Checking…")];

  const { listing, sprites, figures, totals } = report;
  const { elements } = reportBody({
    listing,
    sprites,
    figureOf: ({ place }) => figures[place],
    remedyControls,
    findingControls: (finding) => findingControls(art, finding),
  });
  const heading = div("bar", html("h2", {}, totals));
  // An empty list records the sprites that the lock lacks, and approves no change.
  if (sprites.unguarded.length > 0 && listing.rules.every(({ level }) => level !== "error")) {
    const label = "Guard the new sprites where they stand";
    heading.append(
      button("guard", () => act(() => ({ accept: { sprites: [], theme: null } })), label),
    );
  }
  return [withKey("report", div("scroll", div("stack page report", heading, ...elements)))];
}

/**
 * @param {string} key
 * @param {Remedy} remedy
 */
function remedyControls(key, remedy) {
  if (remedy.kind === "fix") return dimText("Each file that can be mended has a button below.");
  if (remedy.kind === "accept") {
    const { sprites, theme } = remedy;
    const label = sprites.length > 1 ? `Accept all ${sprites.length}` : "Accept this";
    return div(
      "group",
      button(key, () => act(() => ({ accept: { sprites, theme } })), label),
    );
  }
  const advice = remedy.kind === "tile" ? `[grid]\n${remedy.text}` : remedy.text;
  const apply = button(key, () => edit("Apply the report's advice", [{ advice }]), "Apply");
  return div("copyable", html("pre", {}, remedy.text), apply);
}

/**
 * @param {Art | undefined} art
 * @param {Finding} finding
 */
function findingControls(art, { file, sprite, is_mendable, place }) {
  return div(
    "group",
    is_mendable ? button(`fix:${place}`, () => act(() => ({ fix: file })), "Fix this file") : "",
    sprite && art?.sprites.named(sprite) ? viewLink("sprite", sprite, "Open the sprite") : "",
  );
}

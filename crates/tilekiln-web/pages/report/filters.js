// The filters that choose which findings the report shows.

import { searchMatcher } from "../shared/text.js";

/** @import { Finding } from "./types.js" */

/** The active filters. An empty string means that the filter is off. */
export const filters = { search: "", rule: "", folder: "" };

/**
 * Returns the folder of a finding's file, or "." for the project root.
 * @param {Finding} finding
 */
export function folderOf({ file }) {
  return file.includes("/") ? file.slice(0, file.lastIndexOf("/")) : ".";
}

/**
 * Returns the name to display for a folder. Any name but "." is returned unchanged.
 * @param {string} folder
 */
export function folderLabel(folder) {
  return folder === "." ? "the project's folder" : folder;
}

/**
 * Returns a predicate that tests whether a finding passes all the active filters.
 * @returns {(finding: Finding) => boolean}
 */
export function findingFilter() {
  const matchesSearch = searchMatcher(filters.search);
  return (finding) => {
    if (filters.rule && finding.rule !== filters.rule) return false;
    if (filters.folder && folderOf(finding) !== filters.folder) return false;
    if (!filters.search) return true;
    return matchesSearch(
      `${finding.file} ${finding.sprite ?? ""} ${finding.rule} ${finding.message}`,
    );
  };
}

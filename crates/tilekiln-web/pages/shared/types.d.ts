// The types that the report and the preview share.

export type Pair = [x: number, y: number];
/** The grid coordinates of a map's cell, or of a corner between cells. */
export type Cell = Pair;
/** A position in the art's pixels. It may have a fractional part. */
export type Pixel = Pair;
export type Rect = [x: number, y: number, width: number, height: number];
/** The severity of a finding, which is one problem that tilekiln's checks found in the art. */
export type Level = "error" | "warn" | "note";
/** Anything that can be appended to an element. An empty string adds nothing visible. */
export type Child = Node | string;

/**
 * The record that tilekiln writes after each check or build. A run that could not finish has
 * `error`, and any other run has `versions`.
 */
export interface Run {
  /** The time of the run, in milliseconds since 1970. */
  at: number;
  /** The command that was run. After "watch" and "edit", another build follows at the next save. */
  purpose: "check" | "build" | "watch" | "edit";
  error?: string | null;
  /**
   * The content hash of each output file that the pages load, or null if the file does not exist.
   * `report` is the report itself, `status` holds the preview's findings, `data` holds the
   * published art, and `draft` holds the art of a build that failed its checks.
   */
  versions?: Partial<Record<"report" | "status" | "data" | "draft", string | null>> | null;
}

/** The UI state that must survive a re-render, stored under each element's key. */
export interface UiState {
  /** Whether each collapsible section is open. */
  folds: Record<string, boolean>;
  /** How many items each "Show more" list displays. */
  lengths: Record<string, number>;
  /** The scroll position of each element that has been scrolled. */
  scrolls: Record<string, Pair>;
  /** The focused element, and its text selection if it is a text field. */
  focus?: { key: string; selection?: [start: number | null, end: number | null] };
}

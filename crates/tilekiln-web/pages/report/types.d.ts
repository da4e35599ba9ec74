// The JSON data that tilekiln embeds in the report. The field names must match the Rust structs
// that are serialized to it.

import type { Cell, Child, Level, Pair, Pixel, Rect } from "../shared/types.js";

/** The main content of the report. */
export interface Listing {
  /** General advice, which is shown at the end of the report. */
  notes: string[];
  /** The number of findings for each rule. */
  rules: FindingCount[];
  /** The number of findings in each folder. */
  folders: FindingCount[];
  /** The documentation of each rule, by the rule's name. */
  explanations: Record<string, string>;
  entries: FindingGroup[];
}

/** How many findings one rule or one folder has, and their highest severity. */
export interface FindingCount {
  name: string;
  level: Level;
  count: number;
}

/** The findings that share one cause, such as one wrong setting. */
export interface FindingGroup {
  level: Level;
  /** Describes the cause. It is null if the findings only have their rule in common. */
  title: string | null;
  /** The total number of findings. `findings` has fewer if the report reached its size limit. */
  count: number;
  /** Ways to clear the whole group. */
  remedies: Remedy[];
  findings: Finding[];
}

/** A way to clear findings. Its text is some settings, or for "fix" and "accept" a command. */
export type Remedy =
  | { kind: "tile" | "sections" | "waiver" | "fix"; text: string }
  | { kind: "accept"; text: string; sprites: string[]; theme: string | null };

/** All that a report shows, and how it offers remedies: as text to copy, or as buttons. */
export interface ReportSource {
  listing: Listing;
  /** It is undefined until it has loaded. */
  sprites: UnverifiedSprites | undefined;
  figureOf(finding: Finding): Figure | undefined;
  /** `key` identifies the result across re-renders. */
  remedyControls(key: string, remedy: Remedy): Child;
  /** Creates any further controls for one finding. */
  findingControls?(finding: Finding): Child;
}

/** One problem that a check found. */
export interface Finding {
  /** The index of the finding. Its figure is in the JSON block with the id `figure-INDEX`. */
  place: number;
  rule: string;
  level: Level;
  file: string;
  line: number | null;
  sprite: string | null;
  message: string;
  help: string;
  /** How to accept the art, if that clears the finding. */
  accept: Remedy | null;
  /** Whether `fix` would mend the file. */
  is_mendable: boolean;
}

/** The sprites whose alignment the checks did not verify. */
export interface UnverifiedSprites {
  /** Sprites that cannot be checked from their pixels, and are not in the lock file. */
  unguarded: string[];
  /** Sprites that cannot be checked from their pixels, but whose position the lock file records. */
  guarded: string[];
  /**
   * Sprites that were added or redrawn since `tilekiln accept`, with how to accept each.
   */
  unaccepted: [name: string, isNew: boolean, accept: Remedy][];
}

/** The illustration of a finding. */
export type Figure = { art: SpriteFigure } | { sightline: Sightline };

/** A sprite with alignment marks over it. All positions are in the pixels of its source image. */
export interface SpriteFigure {
  /** The size of the source image. */
  canvas: Pair;
  /** The sprite's pixels, or null if it is blank. */
  image: EmbeddedImage | null;
  /** Where the check expected the sprite's base. */
  expected: Mark | null;
  /** Where the check found the sprite's base. */
  found: Mark | null;
  slip: Misalignment | null;
}

/** A point of the sprite that is at `from`, but belongs at `to`. */
export interface Misalignment {
  from: Pixel;
  to: Pixel;
  /** Whether the point was at `to` when the sprite was accepted, and has moved since. */
  has_moved: boolean;
  /** The area to show magnified, and the pixels to draw there. */
  detail: [Rect, EmbeddedImage] | null;
}

/** A PNG as a data URL, and the part of the source image that it covers. */
export interface EmbeddedImage {
  rect: Rect;
  url: string;
}

/** An outline to draw over a sprite: a diamond or a box, with an optional anchor point. */
export interface Mark {
  /** The corners of the outline, in order. */
  tips: Pixel[];
  anchor: Pixel | null;
  /** The text that explains this mark in the figure's caption. */
  legend: string;
}

/** An excerpt of a map, around a cell that is hidden behind too many tall cells. */
export interface Sightline {
  /** The map coordinates of the excerpt's first cell. The other cells here are relative to it. */
  origin: Cell;
  /** The height of each cell in blocks, indexed by row and then by column. */
  heights: number[][];
  hidden: Cell;
  /** The cells within the excerpt that stand in front of the hidden cell. */
  occluders: Cell[];
  /** The total number of cells in front of the hidden cell, including those outside the excerpt. */
  depth: number;
}

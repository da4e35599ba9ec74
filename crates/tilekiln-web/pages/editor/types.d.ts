// The JSON that the editor's page and its server exchange. The names must match the Rust code in
// `crates/tilekiln/src/tools/edit`.

import type { Level, Pair, Rect, Run } from "../shared/types.js";
import type { Figure, Listing, UnverifiedSprites } from "../report/types.js";

/** A value of the settings. */
export type Value = boolean | number | string | Value[] | { [key: string]: Value | undefined };

/** The project after the latest run. */
export interface State extends Run {
  /** The path of the settings file. */
  file: string;
  has_settings: boolean;
  /** The hash of the settings file. */
  revision: string;
  /** How many of `init`'s questions are open. */
  questions: number;
  /** The titles of the changes that would be undone and redone. */
  undo: string | null;
  redo: string | null;
  /** The tables of the settings that the page changes directly, as they are written. */
  settings: {
    grid: GridTable | null;
    animations: Record<string, AnimationTable | undefined> | null;
    terrains: Record<string, TerrainTable | undefined> | null;
    palette: Record<string, string[]> | null;
    themes: Record<string, ThemeTable | undefined> | null;
  };
  /** It is null if the project has no grid. */
  pieces: PieceTerrains | null;
}

export type GridTable = {
  shape?: string;
  tile: Pair;
  block_px?: number;
  side?: number;
  top?: string;
};
export type AnimationTable = { frames: string[]; frame_ms?: number | number[]; play?: string };
export type ThemeTable = {
  tokens?: Record<string, string | string[] | undefined>;
  multiply?: string;
  saturation?: number;
};
export type PieceValue = string | { at?: string; raised?: string; weight?: number };
export type TerrainTable = {
  joins?: string;
  over?: string;
  opaque?: boolean;
  fallback?: string;
  pieces?: Record<string, PieceValue>;
  slopes?: Record<string, PieceValue>;
};

export interface PieceTerrains {
  /** For each value of `joins`, the directions that a piece may name. */
  directions: Record<string, string[]>;
  /** The layouts in which a whole terrain may be drawn on one sheet. */
  layouts: string[];
  /** For each glob of a `pieces` or a `slopes` table, the names that it matches. */
  matches: Record<string, string[] | undefined>;
  /** The slots of each terrain whose tiles are cut from its pieces. */
  slots: Record<string, Slot[] | undefined>;
}

/** One arrangement of neighbours that a terrain needs a tile for. */
export interface Slot {
  at: string;
  state: "drawn" | "composed" | "fallback" | "missing";
  /** The name of the sprite that shows the slot. */
  tile: string;
}

/** The art that a change is for. A group is an animation or a facing set. */
export type Scope =
  | { sprites: string[] }
  | { folder: string }
  | { group: string }
  | { file: string }
  | { section: number };

/** A null value removes a key. */
export type Keys = Record<string, Value | null>;

export type Change =
  | { key: { path: string[]; value: Value | null } }
  | { art: { scope: Scope; keys: Keys } }
  /** Gives a sprite its place in a terrain's `pieces` or `slopes`. */
  | { piece: { terrain: string; table: string; sprite: string; value: PieceValue } }
  | { advice: string }
  | { answer: { question: number; yes: boolean } };

/** Each key that applies to some art, with its value and the index of its section. */
export type KeysInEffect = Record<string, [value: any, section: number] | undefined>;

/** What a change would do. */
export interface Trial {
  /** The lines of the settings that would go and come, each with `-` or `+` before it. */
  lines: string[];
  /** How many sprites it is for. */
  reach: number;
  /** For each check that would end, how many sprites would lose it. */
  ended: Record<string, number>;
  /** How many findings would go. */
  cleared: number;
  /** The first new finding of each rule, and how many there would be. */
  raised: [{ rule: string; level: Level; file: string; message: string }, number][];
  /** The rules that the change's own sprites would still break. */
  broken: string[];
}

export interface Question {
  text: string;
  /** A guess is in effect, a suggestion is not, and a remark has no settings. */
  subject: { guess: number } | { suggestion: string } | "remark";
  sprites: string[];
}

export interface ReportData {
  totals: string;
  listing: Listing;
  sprites: UnverifiedSprites;
  figures: Record<number, Figure>;
}

/** The first frame of an image file, as a data URL. */
export interface Picture {
  size: Pair;
  url: string;
}

/** One grid of cells on a sheet. */
export interface CellGrid {
  origin: Pair;
  size: Pair;
  spacing: Pair;
  /** The columns and rows, or undefined for as many as fit. */
  count?: Pair;
  /** The keys of the `slice` table that say nothing of where the cells are. */
  otherKeys: Record<string, Value | undefined>;
}

/** How the user is cutting a sheet. */
export interface Cut {
  /** One of the values of `METHODS` in `sheet-view.js`. */
  method: string;
  grids: CellGrid[];
  /** `otherKeys` are a rectangle's own settings, such as its anchor. */
  regions: { name: string; rect: Rect; otherKeys?: Record<string, Value> }[];
  /** The terrain layout, if the sheet is a terrain. */
  layout: string;
  /** The index of the grid or the rectangle that the controls show. */
  chosen: number;
  /** The index in `GRID_STEPS` of what the next drag sets. */
  step: number;
  isChanged: boolean;
}

// The types of the preview. Those up to `RunStatus` describe the JSON that tilekiln writes, so
// their field names must match the Rust code. The rest are used only between the preview's own
// modules.

import type { Cell, Child, Level, Pair, Pixel, Rect } from "../shared/types.js";
import type { Art } from "./art.js";

/** The index of a terrain in `Tiling.terrains`. */
export type TerrainId = number;
/** The hash of a data file's content, which is also its name in the folder `preview.files`. */
export type ContentHash = string;
/**
 * An autotiling scheme. Blob tiles sit on cells, and dual-grid tiles sit on the corners between.
 */
export type TileSet = "blob" | "dual";
/**
 * The scheme to draw all terrains with, or "own" to draw each with the one its art was made for.
 */
export type TileSetChoice = TileSet | "own";

/** The projection from cells to pixels. */
export interface Grid {
  /** The pixel offset of one step along the grid's x axis, and of one step along its y axis. */
  steps: [Pixel, Pixel];
  /** The height of one block, in pixels. */
  block_px: number;
  /** The corners of a cell's floor, relative to its centre, if cells are hexagons. */
  hexagon: Pixel[] | null;
}

/**
 * One set of images for the atlas pages. It is either a theme, which restyles the art, or a
 * channel, which holds other data such as normal maps. All of them share one atlas layout.
 */
export interface Theme {
  name: string;
  is_channel: boolean;
  pages: { file: string; sha256: string }[];
}

/** An animation. */
export interface Clip {
  /** The sprite name of each frame. */
  frames: string[];
  /** The duration of each frame, in milliseconds. */
  ms: number[];
  loop: boolean;
}

/** Everything that the preview knows about a build, apart from its sprites and its scenes. */
export interface BuildInfo {
  grid: Grid | null;
  /** Each atlas page's size, its number of sprites, and the number of pixels that they cover. */
  pages: { size: Pair; sprites: number; occupied: number }[];
  /** The themes, with the default one first, and then the channels. */
  looks: Theme[];
  animations: Record<string, Clip>;
  /** Maps the name of a facing set, and then a compass direction, to an animation or a sprite. */
  facings: Record<string, Record<string, string>>;
  tiling: Tiling;
}

/**
 * A part of the table of all sprites, in a compact form that parses quickly.
 */
export interface SpriteBlock {
  names: string[];
  /** A flat array with one row of numbers for each sprite. `Sprites.at` decodes a row. */
  numbers: number[];
  /** The animation of each animated tile, by its position in `names`. */
  clips: Record<number, Clip>;
}

/** One decoded row of a `SpriteBlock`. */
export interface Sprite {
  name: string;
  role: "still" | "frame" | "copy" | "tile";
  /** The index of the atlas page that holds the sprite. */
  page: number;
  /** The sprite's rectangle on its atlas page. A blank sprite has a width of 0. */
  rect: Rect;
  /** Whether the sprite is stored on its page turned by 90 degrees. */
  rotated: boolean;
  /** Whether the alignment checks look for a base diamond in the sprite's pixels. */
  isBaseChecked: boolean;
  /** The sprite's height, in blocks. */
  blocks: number;
  /** The size of the source image, before its transparent margins were trimmed. */
  size: Pair;
  /** The position of the trimmed pixels in the source image. */
  offset: Pixel;
  /** The point of the source image that is placed on the grid. */
  anchor: Pixel;
  /** The number of cells that the sprite covers along each axis. */
  footprint: Pair;
  /** The animation, if the sprite is an animated tile. */
  clip?: Clip;
}

/**
 * Lookup tables exported from the runtime's autotiler, so that the preview picks the same tiles.
 */
export interface Tiling extends Record<TileSet, TileSetTables> {
  /** The size of the paintable map, in cells. */
  size: Pair;
  terrains: Terrain[];
  /** All the terrains, from the bottom layer to the top one. */
  upward: TerrainId[];
  /** The terrain that the dual grid draws at a corner whose four cells are all empty. */
  bottom: TerrainId | null;
  /**
   * The parts from which each slope is made out of a flat tile, from back to front. A slope is named
   * by the heights of its corners, clockwise from the north-west, as "1100". It is null on a grid
   * that has no hills.
   */
  made_slopes: Record<string, SlopePart[]> | null;
}

/** A part of a flat tile, as a slope shows it. */
export interface SlopePart {
  /** Where the tile's anchor goes, relative to the centre of the cell at its lowest corner's height. */
  offset: Pixel;
  style: Style;
  /** The corners of the part, relative to the tile's anchor. */
  outline: Pixel[];
}

/** The lookup tables for one autotiling scheme. */
export interface TileSetTables {
  /** For each bit of the neighbour mask, the offset from a tile's position to that neighbour. A hexagon lacks two. */
  steps: (Cell | null)[];
  /** Maps a neighbour mask to an index into `TerrainTiles.slots`. */
  slots: number[];
  /**
   * Every position that can hold a tile, from back to front. `variants` maps the number of variants
   * that a tile has to the index of the variant to draw at this position.
   */
  places: { cell: Cell; variants: Record<number, number> }[];
}

/** The tiles that draw a terrain under one `TileSetChoice`. */
export interface TerrainTiles {
  set: TileSet;
  /** For each tile shape, the sprite names of its variants. */
  slots: string[][];
  /** The drawing pass. Tiles with a lower pass are drawn first. */
  pass: number;
  /** The lower terrains that are not drawn where this terrain is. */
  replaces: TerrainId[];
}

export interface Terrain extends Record<TileSetChoice, TerrainTiles> {
  name: string;
  /** The terrain's height, in blocks. */
  blocks: number;
  /** Whether the art is flat, and is drawn `blocks` above the ground. */
  is_lifted: boolean;
  /** Whether the terrain joins by its sides, as a road does. */
  is_path: boolean;
  /** The drawn slopes, each with the blob slots whose place it takes. */
  slopes: { raised: string; slots: number[]; sprites: string[] }[];
  /** The pieces that the art lacked, and that tilekiln composed from other pieces. */
  composed: string[];
  /** Sprites that lie on cells in place of blob tiles, and which of them each neighbour mask draws. */
  pieces: { variants: string[][]; by_mask: number[][] } | null;
  /** This terrain and the terrains that are drawn beneath it, from the bottom up. */
  layers: TerrainId[];
  /** The terrains that this terrain connects to without an edge, when they are its neighbours. */
  joins: TerrainId[];
}

/** A Tiled map, or a board, which is a small map written as text in the settings. */
export interface Scene {
  name: string;
  /** The cell with the smallest coordinates. */
  origin: Cell;
  size: Pair;
  /** The scene's own grid. It is null if that is the project's. */
  grid: Grid | null;
  layers: [name: string, isHidden: boolean][];
  /** The path of a PNG of the whole scene, relative to a theme's folder, if the build wrote one. */
  picture: string | null;
  drawing: {
    /**
     * The scene's pixel bounds are cut into squares of `side` pixels. `contents` has the data file
     * of each square, row by row, and is empty if the scene is too large to preview.
     */
    chunks: { bounds: Rect; side: number; contents: ContentHash[] };
    /** The data file with the opacity mask of each sprite, for hit testing. */
    silhouettes: ContentHash;
  };
  /** The cells of a board. It is null for a Tiled map. */
  board: Board | null;
  /**
   * The highest severity among the scene's findings, and the cells of a Tiled map that have one.
   */
  faults: { level: Level | null; cells: Cell[] };
}

export interface Board {
  /** The greatest occlusion depth that the settings allow, if they set a limit. */
  cap: number | null;
  /**
   * Maps each character in `rows` to the terrains and sprites on such a cell, from the ground up.
   */
  legend: Record<string, string[]>;
  /** A string for each row of the board, with one character for each cell. */
  rows: string[];
  /** The height of each cell in blocks, indexed by row and then by column. */
  heights: number[][];
  /** The occlusion depth of each cell, which counts the tall cells that stand in front of it. */
  depths: number[][];
}

/** The sprites in one square of a scene. */
export interface Chunk {
  stamps: Stamp[];
  /** The different distances from one sprite to the next. The first sprite's is from zero. */
  steps: [anchorX: number, anchorY: number, cellX: number, cellY: number][];
  /** Two numbers for each sprite, from back to front: an index into `stamps`, and one into `steps`. */
  placed: number[];
}

/** Everything about a placed sprite except its position, so that many placements can share it. */
export interface Stamp {
  sprite: string;
  /** An animation that the map plays in place of the sprite. */
  animation?: Clip;
  style?: Style;
  /** The part of the sprite that is drawn, relative to its anchor, if it is a part of a hill. */
  outline?: Pixel[];
  /** An index into `Scene.layers`. */
  layer: number;
}

/** How a map flips, rotates, scales and tints a sprite. */
export interface Style {
  /** The vectors that the sprite's x axis and y axis are transformed to. */
  axes: [Pair, Pair];
  /** The colour to multiply the sprite by. Each component is from 0 to 255. */
  tint: [red: number, green: number, blue: number, alpha: number];
}

/** The findings of the latest check or build. */
export interface RunStatus {
  counts: Partial<Record<Level, number>>;
  /** The most severe findings, with errors first. The report has the full list. */
  findings: { rule: string; level: Level; file: string; message: string; help: string }[];
}

/** The pan and zoom of a viewport. */
export interface Camera {
  /** The point of the art that is in the middle of the viewport. */
  centre: Pixel;
  /** CSS pixels per art pixel. */
  zoom: number;
  /**
   * Whether `centre` and `zoom` are recomputed on each paint so that all the art fits. It is
   * undefined until the first paint, which decides it from `ViewportContent.minInitialZoom`.
   */
  autoFit: boolean | undefined;
}

/** What a viewport draws, and how that responds to input. Positions are in the art's pixels. */
export interface ViewportContent {
  /** Viewports with the same key share one camera, which is kept across re-renders. */
  key: string;
  /** The description of the viewport for screen readers. */
  label: string;
  bounds: Rect;
  /**
   * If fitting all the art would need a smaller zoom than this, the viewport starts at this zoom.
   */
  minInitialZoom?: number;
  /** Draws the art. `visible` is the area that is in view. */
  paint(context: CanvasRenderingContext2D, visible: Rect): void;
  /** Draws outlines and other guides, on a separate canvas above the art. */
  paintGuides?(context: CanvasRenderingContext2D, visible: Rect): void;
  /**
   * Called when the pointer moves, or with undefined when it leaves. Returns the tooltip's text.
   */
  onHover?(pixel: Pixel | undefined): string;
  onClick?(pixel: Pixel): void;
  /**
   * Starts a drag with the left or right button, or one finger. If it is absent, such drags pan.
   */
  startDrag?(pixel: Pixel, isRightButton: boolean): DragHandler;
  /** Returns true if it handled the key. Otherwise the viewport may use the key to pan or zoom. */
  onKey?(event: KeyboardEvent): boolean;
}

/** The callbacks for one drag in a viewport. */
export interface DragHandler {
  move(pixel: Pixel): void;
  end?(): void;
  /** Reverts the drag. It is called when a second finger turns the drag into a pan or a pinch. */
  cancel?(): void;
}

/** The settings that place a sprite on the grid. */
export interface Placement extends Pick<Sprite, "anchor" | "footprint" | "blocks"> {
  /** The ground that the sprite takes, in cells from its footprint's top corner. */
  box?: [x0: number, y0: number, x1: number, y1: number];
}

/** The editor's side of the sprite view. */
export interface PlacementEditor {
  /** Returns the sprite's placement, with the edits that are not saved yet. */
  placement(): Placement;
  edit(edits: Partial<Placement>): void;
  /** The controls for the side panel. */
  elements: Child[];
}

/** Creates the elements of a view. `name` is what follows the view's own name in the URL fragment. */
export type View = (art: Art | undefined, name: string) => Child[];

/** What the preview or the editor puts in the frame that they share. */
export interface AppOptions {
  /** Returns the titles of the tabs. A tab opens the view that has its title in lower case. */
  tabs(art: Art | undefined, currentView: string): string[];
  /** Views that are added to the preview's, or take their place. */
  views?: Record<string, View>;
  /** Returns the view to open if the URL names none, or undefined to let the art decide. */
  firstView?(): string | undefined;
  onRender?(): void;
}

/** The value and the visible text of one option in a drop-down menu. */
export type MenuOption = [value: string, text: string];

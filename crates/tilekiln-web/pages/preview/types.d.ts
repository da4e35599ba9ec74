// What the build tells the preview, and what its parts tell one another.

/** A terrain, by its place in `Tiling.terrains`. */
type TerrainId = number;
/** Names a file by its content. */
type Content = string;
type TileSet = "blob" | "dual";
/** One set for all terrains, or for each the set that it was made for. */
type SetChoice = TileSet | "own";

interface Grid {
  /** Where a step along x goes on the screen, and where one along y does. */
  steps: [Pixel, Pixel];
  block_px: number;
}

/** A theme or a channel. */
interface Look {
  name: string;
  is_channel: boolean;
  pages: { file: string; sha256: string }[];
}

interface Clip {
  frames: string[];
  ms: number[];
  loop: boolean;
}

interface Facts {
  grid: Grid | null;
  pages: { size: Pair; sprites: number; occupied: number }[];
  looks: Look[];
  animations: Named<Clip>;
  /** For each set, each direction's animation or sprite. */
  facings: Named<Named<string>>;
  tiling: Tiling;
}

interface SpriteTable {
  names: string[];
  numbers: number[];
  clips: Record<number, Clip>;
  globs: Record<number, string>;
}

interface Sprite {
  name: string;
  /** Its name, as the settings write it. */
  glob: string;
  role: "still" | "frame" | "mirror image" | "tile";
  page: number;
  rect: Rect;
  rotated: boolean;
  /** Whether the checks look for its base. */
  isJudged: boolean;
  blocks: number;
  size: Pair;
  offset: Pixel;
  anchor: Pixel;
  footprint: Pair;
  /** The frames of a tile that moves. */
  clip?: Clip;
}

/** The runtime's autotiler, as tables. */
interface Tiling extends Record<TileSet, TilePlaces> {
  size: Pair;
  terrains: Terrain[];
  /** The order in which one place's tiles are drawn. */
  upward: TerrainId[];
  /** The terrain that shows between empty cells. */
  bottom: TerrainId | null;
}

interface TilePlaces {
  /** From a place to the cell that gives each bit of its mask. */
  steps: Cell[];
  /** By mask. */
  slots: number[];
  /** Back to front, each with the variant that it takes, by how many there are. */
  places: { cell: Cell; variants: Record<number, number> }[];
}

interface Terrain extends Record<
  SetChoice,
  { set: TileSet; slots: string[][]; pass: number; replaces: TerrainId[] }
> {
  name: string;
  blocks: number;
  composed: string[];
  /** Itself, and those beneath it. */
  layers: TerrainId[];
  /** The terrains whose cells it runs on into. */
  joins: TerrainId[];
}

/** A map or a board. */
interface Scene {
  name: string;
  origin: Cell;
  size: Pair;
  layers: [name: string, isHidden: boolean][];
  picture: string;
  drawing: { chunks: { bounds: Rect; side: number; contents: Content[] }; silhouettes: Content };
  board: Board | null;
  faults: { level: Level | null; cells: Cell[] };
}

interface Board {
  cap: number | null;
  legend: Named<string[]>;
  rows: string[];
  heights: number[][];
  depths: number[][];
}

interface Chunk {
  stamps: { sprite: string; animation: Clip | null; style: Style | null; layer: number }[];
  /** Back to front. */
  placed: [stamp: number, anchorX: number, anchorY: number, cellX: number, cellY: number][];
}

interface Style {
  axes: [Pair, Pair];
  tint: [red: number, green: number, blue: number, alpha: number];
}

interface RunStatus {
  counts: Partial<Record<Level, number>>;
  /** The first few, with errors first. */
  findings: { rule: string; level: Level; file: string; message: string; help: string }[];
}

/** What part of the art a viewport shows. */
interface Camera {
  centre: Pixel;
  zoom: number;
  /** Whether the other two follow the viewport's size. A new camera has yet to decide. */
  fits: boolean | undefined;
}

/** What a viewport shows, and what the user can do to it. Places are in the art's pixels. */
interface Subject {
  /** Viewports with one key share a camera, which outlives them. */
  key: string;
  label: string;
  bounds: Rect;
  /** It starts at this zoom if it would be smaller when fitted. */
  leastFirstZoom?: number;
  paint(context: CanvasRenderingContext2D, view: Rect): void;
  guide?(context: CanvasRenderingContext2D, view: Rect): void;
  /** The pointer is here, or has left. It gives the text to show beside that. */
  hover?(pixel: Pixel | undefined): string;
  click?(pixel: Pixel): void;
  /** Starts a drag of the left or right button, or of one finger. Without this, those pan. */
  drag?(pixel: Pixel, isSecondary: boolean): Drag;
  /** Tells whether it used the key. */
  press?(event: KeyboardEvent): boolean;
}

interface Drag {
  move(pixel: Pixel): void;
  end?(): void;
  /** It was the start of a gesture with two fingers. */
  cancel?(): void;
}

/** How a sprite stands. */
interface Stance {
  anchor: Pixel;
  footprint: Pair;
  blocks: number;
}

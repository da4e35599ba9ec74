// What the build tells the page. The scripts in this folder are joined, and share one scope.

type Pair = [x: number, y: number];
/** A cell of the map, or a corner between cells. */
type Cell = Pair;
type Pixel = Pair;
type Rect = [x: number, y: number, width: number, height: number];
type Named<T> = Record<string, T>;
type Quad = [page: number, source: Rect, rotated: boolean, topLeft: Pixel];

interface Grid {
  shape: "isometric" | "square";
  tile: Pair;
  block_px: number;
}

interface Sprite {
  page: number;
  rect: Rect;
  rotated: boolean;
  size: Pair;
  offset: Pixel;
  anchor: Pixel;
  footprint: Pair;
  block_height: number;
  animation?: Clip;
}

interface Terrain {
  blob: string[][];
  dual: string[][];
  block_height: number;
  over?: string;
  opaque?: "blob" | "dual";
  connects?: string[];
}

interface Board {
  size: Pair;
  max_occlusion?: number;
  cells: string[][][];
  order: Cell[];
  heights: number[][];
  depth: number[][];
  violations: { cell: Cell }[];
}

interface Clip {
  frames: string[];
  ms: number[];
}

interface Manifest {
  grid?: Grid;
  pages: { atlas: string; size: Pair }[];
  themes: Named<{ pages: { file: string; sha256: string }[] }>;
  sprites: Named<Sprite>;
  animations: Named<Clip>;
  lut: { blob: number[] };
  terrains: Named<Terrain>;
  boards: Named<Board>;
}

interface BuildData {
  /** Each map's picture, from a theme's folder. */
  maps: Named<string>;
  manifest: Manifest;
  drawings: Named<{ bounds: Rect; sprites: [name: string, anchor: Pixel][] }>;
  /** For each terrain, the pass in which each of its sets is drawn. */
  passes: Named<{ blob: number; dual: number }>;
}

/** A build with its pages loaded, by theme. */
interface Art extends BuildData {
  images: Map<string, HTMLImageElement[]>;
}

interface BuildStatus {
  /** Names the data. A build that failed has none. */
  build?: string;
  error?: string;
  findings: { rule: string; level: string; file: string; message: string; help: string }[];
}

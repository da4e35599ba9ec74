// What the build tells the report. `listing.rs` and `figure.rs` write it.

interface Listing {
  notes: string[];
  rules: Count[];
  folders: Count[];
  explanations: Named<string>;
  entries: Entry[];
}

interface Count {
  name: string;
  level: Level;
  count: number;
}

/** The findings that have one cause. */
interface Entry {
  level: Level;
  title: string | null;
  /** It may be more than are listed. */
  count: number;
  remedies: [advice: string, text: string][];
  findings: Finding[];
}

interface Finding {
  place: number;
  rule: string;
  level: Level;
  file: string;
  line: number | null;
  sprite: string | null;
  message: string;
  help: string;
  command: string | null;
}

interface SpriteLists {
  unguarded: string[];
  guarded: string[];
  unaccepted: [name: string, isNew: boolean, command: string][];
}

type Figure = { art: ArtFigure } | { sightline: Sightline };

interface ArtFigure {
  canvas: Pair;
  image: Picture | null;
  expected: Mark | null;
  found: Mark | null;
  slip: { from: Pixel; to: Pixel; has_moved: boolean; detail: [Rect, Picture] | null } | null;
}

interface Picture {
  rect: Rect;
  url: string;
}

interface Mark {
  tips: Pixel[];
  anchor: Pixel | null;
  legend: string;
}

interface Sightline {
  origin: Cell;
  heights: number[][];
  hidden: Cell;
  occluders: Cell[];
  depth: number;
}

// What both pages are told. A page's scripts are joined, and share one scope.

type Pair = [x: number, y: number];
/** A cell of a map, or a corner between cells. */
type Cell = Pair;
type Pixel = Pair;
type Rect = [x: number, y: number, width: number, height: number];
type Named<T> = Record<string, T>;
type Level = "error" | "warn" | "note";
type Child = Node | string;

/** The latest run of tilekiln. It has either an error or versions. */
interface Run {
  /** Milliseconds since 1970. */
  at: number;
  purpose: "check" | "build" | "watch";
  error?: string;
  /** Each names the content of a file, if that is there. */
  versions?: Record<"report" | "status" | "data" | "draft", string | null>;
}

/** What the user has done to the elements that have keys. */
interface Place {
  folds: Named<boolean>;
  lengths: Named<number>;
  scrolls: Named<Pair>;
  focus?: { key: string; selection?: [start: number | null, end: number | null] };
}

// The project that the preview's tests open.

import { AWKWARD, Studio, speckled } from "./studio.js";

const BOARD = `
[rules]
occlusion-over-cap = "warn"
[boards.tight]
max_occlusion = 1
rows = ["?..", ".#.", "..#"]
legend = { "." = "terrains/wood", "#" = "blocks/wall", "?" = ${JSON.stringify(`props/${AWKWARD}`)} }
`;

/** The sample with a second board and some awkward names, built. */
export function project(more = "") {
  const studio = Studio.sample(["preview"], BOARD + more);
  studio.draw(`props/${AWKWARD}`, speckled(1, 16, 16));
  studio.draw("__proto__", studio.picture("assets/blocks/counter.png"));
  return { studio, manifest: studio.build() };
}

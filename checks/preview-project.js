// The project that the preview's tests open.

import { HOSTILE_NAME, TestProject, patternImage } from "./helpers.js";

const BOARD = `
[rules]
occlusion-over-cap = "warn"
[boards.tight]
max_occlusion = 1
rows = ["?..", ".#.", "..#"]
legend = { "." = "terrains/wood", "#" = "blocks/wall", "?" = ${JSON.stringify(`props/${HOSTILE_NAME}`)} }
`;

/**
 * Builds a copy of the sample with an extra board, and with sprite names that need escaping.
 * Returns the project and its manifest.
 */
export function buildPreviewProject(extraSettings = "") {
  const project = TestProject.sample(["preview"], BOARD + extraSettings);
  project.writeSprite(`props/${HOSTILE_NAME}`, patternImage(1, 16, 16));
  project.writeSprite("__proto__", project.readImage("assets/blocks/counter.png"));
  return { project, manifest: project.build() };
}

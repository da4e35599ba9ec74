// Compares tilekiln's picture of a map with the one that Tiled's own rasterizer draws.

import assert from "node:assert/strict";
import path from "node:path";

import { findProgram } from "./helpers.js";

const { CURRENT_TILED } = process.env;
// Prefer the current rasterizer. The one in Tiled 1.8 crops image layers, and draws an infinite
// isometric map outside its picture.
const RASTERIZER = CURRENT_TILED
  ? path.join(CURRENT_TILED, "../tmxrasterizer")
  : findProgram("tmxrasterizer", "TMXRASTERIZER");
export const skipWithoutCurrentTiled =
  !CURRENT_TILED && "CURRENT_TILED names no Tiled from 1.11 on";

/**
 * Rasterizes a map file with Tiled, and compares the result with tilekiln's picture of the map
 * called `name`. Among the pixels that are visible in either picture, it returns the fraction that
 * differ by more than 2 out of 255 in some channel. With a `reach`, a pixel may be that far off.
 */
export function fractionDifferent(project, mapFile, name, { reach = 0 } = {}) {
  project.run(RASTERIZER, "--no-smoothing", mapFile, "tiled.png");
  // A build draws no large map, so ask for the picture.
  assert.equal(project.tilekiln("draw", name, project.path("out/ours.png")), 0);
  const ours = project.readImage("out/ours.png");
  const theirs = project.readImage("tiled.png");
  assert.ok(Math.abs(ours.width - theirs.width) <= reach, `${ours.width} ${theirs.width}`);
  assert.ok(Math.abs(ours.height - theirs.height) <= reach, `${ours.height} ${theirs.height}`);
  const steps = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  let visible = 0;
  let different = 0;
  for (let y = 0; y < ours.height; y++) {
    for (let x = 0; x < ours.width; x++) {
      const pixel = premultiplied(ours, x, y);
      if (pixel[3] === 0 && premultiplied(theirs, x, y)[3] === 0) continue;
      const isAt = (across, down) =>
        premultiplied(theirs, x + across, y + down).every(
          (value, at) => Math.abs(value - pixel[at]) <= 2,
        );
      visible++;
      if (!steps.some((across) => steps.some((down) => isAt(across, down)))) different++;
    }
  }
  assert.ok(visible > 1000);
  return different / visible;
}

/** A pixel of an image with premultiplied alpha. It is clear outside the image. */
function premultiplied({ width, height, data }, x, y) {
  if (x < 0 || y < 0 || x >= width || y >= height) return [0, 0, 0, 0];
  const [red, green, blue, alpha] = data.subarray(4 * (y * width + x), 4 * (y * width + x + 1));
  return [...[red, green, blue].map((value) => (value * alpha) / 255), alpha];
}

// Checks that no seams show between terrain tiles. PixiJS draws them with linear filtering, at
// zooms where the texels do not line up with the screen's pixels.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import {
  ROOT,
  TestProject,
  imageFromDataUrl,
  launchChromium,
  openPageWithLibrary,
  pixelAt,
  seededRandom,
} from "./helpers.js";

const chromium = await launchChromium();
/** The width and height of each test map, in cells. */
const SIDE = 10;
const ZOOMS = [1, 1.5, 0.75, 2.3];
const CORPUS = process.env.TILEKILN_CORPUS;

/** Returns the rows of a square map in which each cell has a random one of these terrain names. */
function randomRows(names) {
  const random = seededRandom();
  const next = () => names[random() % names.length];
  return Array.from({ length: SIDE }, () => Array.from({ length: SIDE }, next));
}

/**
 * Draws a random map for each list of terrain names, with both tile sets and at every zoom. Asserts
 * that every pixel away from the map's border is fully opaque.
 */
async function assertSolid(project, ...lists) {
  const { grid } = project.build();
  const [width, height] = grid.tile;
  const page = await openPageWithLibrary(chromium, project, "pixi.js/dist/pixi.min.js");
  const view = { size: [2.3 * SIDE * width, 2.3 * SIDE * height], left: (SIDE * width) / 2 };
  await page.evaluate(async ([width, height]) => {
    window.app = new PIXI.Application();
    const options = { backgroundAlpha: 0, preference: "webgl", autoStart: false };
    await window.app.init({ width, height, ...options });
    await PIXI.Assets.load("out/default/pixi/main-0.json");
  }, view.size);
  const holes = {};
  for (const names of lists) {
    for (const [set, tiles] of project.runtimeTiles(randomRows(names)).entries()) {
      for (const zoom of ZOOMS) {
        const picture = imageFromDataUrl(await page.evaluate(draw, [tiles, zoom, view.left]));
        let count = 0;
        for (let y = 0; y < picture.height; y++) {
          for (let x = 0; x < picture.width; x++) {
            // Convert the pixel to isometric cell coordinates, to skip the map's border.
            const across = (x / zoom - view.left) / width;
            const down = y / zoom / height;
            const cell = [down + across, down - across];
            const isInterior = cell.every(
              (coordinate) => coordinate > 0.5 && coordinate < SIDE - 2,
            );
            if (isInterior && pixelAt(picture, x, y)[3] < 255) count++;
          }
        }
        if (count > 0) holes[`${names.at(-1)}, ${["blob", "dual"][set]}, zoom ${zoom}`] = count;
      }
    }
  }
  await page.close();
  assert.deepEqual(holes, {});
}

/**
 * Runs in the browser. Draws the tiles, moved right by `left`, and returns the canvas as a data
 * URL.
 */
function draw([tiles, zoom, left]) {
  const { stage } = window.app;
  stage.removeChildren();
  stage.scale.set(zoom);
  for (const [name, [x, y]] of tiles) {
    stage.addChild(PIXI.Sprite.from(name)).position.set(x + left, y);
  }
  window.app.render();
  return window.app.canvas.toDataURL();
}

/**
 * Generates a 64×32 diamond, anti-aliased with `samples` × `samples` points in each pixel. One
 * sample gives a hard edge.
 */
function diamond(samples) {
  const picture = new PNG({ width: 64, height: 32 });
  const offsets = Array.from({ length: samples }, (_, at) => (at + 0.5) / samples);
  for (let y = 0; y < 32; y++) {
    for (let x = 0; x < 64; x++) {
      let inside = 0;
      for (const dy of offsets) {
        for (const dx of offsets) {
          if (Math.abs(x + dx - 32) / 32 + Math.abs(y + dy - 16) / 16 < 1) inside++;
        }
      }
      picture.data.set([200, 80, 40, Math.round((255 * inside) / samples ** 2)], 4 * (y * 64 + x));
    }
  }
  return picture;
}

test("hard and anti-aliased diamonds are solid ground, as sheets and as pieces", async () => {
  const project = new TestProject(`exports = ["pixi"]
grid.tile = [64, 32]
assets = [{ match = "*", base = "free" }, { match = "*-sheet.png", terrain = "single" }]
terrains.hard-pieces = { joins = "none", pieces.hard = "" }
terrains.soft-pieces = { joins = "none", pieces.soft = "" }`);
  ["hard", "hard-sheet"].forEach((name) => project.writeSprite(name, diamond(1)));
  ["soft", "soft-sheet"].forEach((name) => project.writeSprite(name, diamond(8)));
  await assertSolid(project, ["hard-sheet"], ["soft-sheet"], ["hard-pieces"], ["soft-pieces"]);
});

test("the sample's layers are solid ground", async () => {
  const names = ["water", "sand", "grass", "road", "wood"].map((name) => `terrains/${name}`);
  await assertSolid(TestProject.sample(["pixi"]), names);
});

for (const [game, ...lists] of [
  ["kenney-roads", ["terrains/grass", "terrains/road", "terrains/river"]],
  ["tiled", ["water", "grass"]],
  [
    "unknown-horizons",
    ["deep", "shallow"],
    ["shallow", "beach"],
    ["beach", "grass"],
    ["grass", "street", "wall"],
  ],
]) {
  test(`${game} is solid ground`, { skip: !CORPUS && "TILEKILN_CORPUS is not set" }, async () => {
    const settings = fs.readFileSync(path.join(ROOT, `crates/tilekiln/tests/games/${game}.toml`));
    const source = JSON.stringify(path.join(CORPUS, "games", game));
    await assertSolid(
      new TestProject(`exports = ["pixi"]\nsource = ${source}\n${settings}`),
      ...lists,
    );
  });
}

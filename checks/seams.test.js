// Ground in PixiJS, with linear filtering, at zooms that put texels between pixels.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { ROOT, Studio, browser, fromDataUrl, pageWith, pixel } from "./studio.js";

const chromium = await browser();
const [SIDE, ZOOMS] = [10, [1, 1.5, 0.75, 2.3]];
const CORPUS = process.env.TILEKILN_CORPUS;

function randomRows(names) {
  let seed = 1;
  const next = () => names[(seed = (seed * 48271) % 2147483647) % names.length];
  return Array.from({ length: SIDE }, () => Array.from({ length: SIDE }, next));
}

/** Fails if anything shows through a random map of each list of terrains, from either set. */
async function assertSolid(studio, ...lists) {
  const { grid } = studio.build();
  const [width, height] = grid.tile;
  const page = await pageWith(chromium, studio, "pixi.js/dist/pixi.min.js");
  const view = { size: [2.3 * SIDE * width, 2.3 * SIDE * height], left: (SIDE * width) / 2 };
  await page.evaluate(async ([width, height]) => {
    window.app = new PIXI.Application();
    const options = { backgroundAlpha: 0, preference: "webgl", autoStart: false };
    await window.app.init({ width, height, ...options });
    await PIXI.Assets.load("out/default/pixi/main-0.json");
  }, view.size);
  const holes = {};
  for (const names of lists) {
    for (const [set, tiles] of studio.tiles(randomRows(names)).entries()) {
      for (const zoom of ZOOMS) {
        const picture = fromDataUrl(await page.evaluate(draw, [tiles, zoom, view.left]));
        let count = 0;
        for (let y = 0; y < picture.height; y++) {
          for (let x = 0; x < picture.width; x++) {
            const [across, down] = [(x / zoom - view.left) / width, y / zoom / height];
            const isInland = [down + across, down - across].every(
              (at) => at > 0.5 && at < SIDE - 2,
            );
            count += isInland && pixel(picture, x, y)[3] < 255;
          }
        }
        if (count > 0) holes[`${names.at(-1)}, ${["blob", "dual"][set]}, zoom ${zoom}`] = count;
      }
    }
  }
  await page.close();
  assert.deepEqual(holes, {});
}

/** Runs in the page. */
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

/** A 64×32 diamond. Each pixel's alpha is the share of its samples that are inside. */
function diamond(samples) {
  const picture = new PNG({ width: 64, height: 32 });
  const offsets = Array.from({ length: samples }, (_, at) => (at + 0.5) / samples);
  for (let at = 0; at < 64 * 32; at++) {
    const isInside = (right, down) =>
      Math.abs((at % 64) + right - 32) / 32 + Math.abs((at >> 6) + down - 16) / 16 < 1;
    const inside = offsets.flatMap((right) => offsets.filter((down) => isInside(right, down)));
    picture.data.set([200, 80, 40, Math.round((255 * inside.length) / samples ** 2)], 4 * at);
  }
  return picture;
}

test("hard and anti-aliased diamonds are solid ground, as sheets and as pieces", async () => {
  const studio = new Studio(`exports = ["pixi"]
grid.tile = [64, 32]
assets = [{ match = "*", base = "free" }, { match = "*-sheet.png", terrain = "single" }]
terrains.hard-pieces = { joins = "none", pieces.hard = "" }
terrains.soft-pieces = { joins = "none", pieces.soft = "" }`);
  ["hard", "hard-sheet"].forEach((name) => studio.draw(name, diamond(1)));
  ["soft", "soft-sheet"].forEach((name) => studio.draw(name, diamond(8)));
  await assertSolid(studio, ["hard-sheet"], ["soft-sheet"], ["hard-pieces"], ["soft-pieces"]);
});

test("the sample's layers are solid ground", async () => {
  const names = ["water", "sand", "grass", "road", "wood"].map((name) => `terrains/${name}`);
  await assertSolid(Studio.sample(["pixi"]), names);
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
    await assertSolid(new Studio(`exports = ["pixi"]\nsource = ${source}\n${settings}`), ...lists);
  });
}

// Checks that PixiJS can use the scaled and WebP copies of the atlas pages.

import assert from "node:assert/strict";
import { test } from "node:test";

import { TestProject, imageFromDataUrl, launchChromium, openPageWithLibrary } from "./helpers.js";

const chromium = await launchChromium();

test("PixiJS draws a map from half-scale WebP pages in place, with no cracks", async () => {
  const project = TestProject.sample(["pixi"], '\n[atlas]\nscales = [1, 0.5]\nformats = ["webp"]');
  const manifest = project.build();
  const [tile] = manifest.terrains["terrains/grass"].dual[15];
  const page = await openPageWithLibrary(chromium, project, "pixi.js/dist/pixi.min.js");
  const draw = async ([sheet, name]) => {
    const app = new PIXI.Application();
    await app.init({ width: 64, height: 64, backgroundAlpha: 0, preference: "webgl" });
    const { textures, textureSource } = await PIXI.Assets.load(`out/default/pixi/${sheet}.json`);
    app.stage.scale.set(0.5);
    const alone = app.stage.addChild(new PIXI.Sprite(textures["props/tree"]));
    const { x, y, width, height } = alone.getBounds();
    alone.destroy();
    for (let cell = 0; cell < 900; cell++) {
      const [east, south] = [(cell % 30) - 10, Math.floor(cell / 30) - 10];
      const sprite = app.stage.addChild(new PIXI.Sprite(textures[name]));
      sprite.position.set(16 * (east - south), 8 * (east + south));
    }
    app.render();
    const { pixelWidth, label } = textureSource;
    return { url: app.canvas.toDataURL(), tree: [x, y, width, height], pixelWidth, label };
  };
  const full = await page.evaluate(draw, ["main-0", tile]);
  const half = await page.evaluate(draw, ["main-0@0.5x", tile]);

  assert.match(half.label, /0\.5x\.webp/);
  assert.deepEqual([half.tree, 2 * half.pixelWidth], [full.tree, full.pixelWidth]);
  const ground = imageFromDataUrl(half.url);
  assert.ok(ground.data.every((value, index) => index % 4 !== 3 || value === 255));
});

// Loads the PixiJS and Phaser exports in those engines, and compares what they draw with the source
// art.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  HOSTILE_NAME,
  TestProject,
  countDifferences,
  imageFromDataUrl,
  launchChromium,
  openPageWithLibrary,
  patternImage,
} from "./helpers.js";

const chromium = await launchChromium();
/** The width and height of the engine's canvas. */
const SIDE = 160;
/** The x and y position on the canvas at which each sprite's anchor is drawn. */
const ANCHOR_AT = 80;

/**
 * Builds a project for one export. It has trimmed and anchored sprites, an animation and a
 * nine-slice, spread over several atlas pages. Returns the project, its source images by name, and
 * its manifest.
 */
function buildProject(exportName, rotate) {
  const project = new TestProject(`exports = ["${exportName}"]
    atlas = { max_size = 96, rotate = ${rotate} }
    assets = [
      { match = "*", anchor = [11, 23] },
      { match = "walk_*", frame_ms = 70 },
      { match = "panel.png", nine_slice = [2, 3, 4, 5], anchor = [0, 0] },
    ]`);
  const sources = {
    panel: patternImage(9, 12, 14),
    blank: patternImage(0, 30, 30, [30, 0, 0, 0]),
    [HOSTILE_NAME]: patternImage(8, 25, 31),
  };
  for (let index = 0; index < 4; index++) {
    sources[`walk_${index}`] = patternImage(index, 50, 50, [
      index,
      20 - 5 * index,
      25 - 5 * index,
      9,
    ]);
    sources[`post-${index}`] =
      index % 2
        ? patternImage(index + 4, 26, 77, [3, 2, 4, 1])
        : patternImage(index + 4, 77, 26, [1, 5, 2, 3]);
  }
  Object.entries(sources).forEach(([sprite, picture]) => project.writeSprite(sprite, picture));
  const manifest = project.build();
  assert.ok(manifest.pages.length >= 2);
  assert.equal(
    Object.values(manifest.sprites).some((sprite) => sprite.rotated),
    rotate,
  );
  return { project, sources, manifest };
}

/**
 * Asserts that each canvas in `drawn`, a data URL by sprite name, shows that sprite's source image
 * with its anchor in the right place.
 */
function assertDrawn(drawn, sources) {
  for (const [name, source] of Object.entries(sources)) {
    const at = name === "panel" ? [ANCHOR_AT, ANCHOR_AT] : [ANCHOR_AT - 11, ANCHOR_AT - 23];
    assert.equal(countDifferences(imageFromDataUrl(drawn[name]), source, { at }), 0, name);
  }
}

for (const rotate of [false, true]) {
  test(`PixiJS draws the source's pixels${rotate ? " from rotated frames" : ""}`, async () => {
    const { project, sources, manifest } = buildProject("pixi", rotate);
    const page = await openPageWithLibrary(chromium, project, "pixi.js/dist/pixi.min.js");
    const seen = await page.evaluate(
      async ([names, side, at]) => {
        const app = new PIXI.Application();
        await app.init({
          width: side,
          height: side,
          backgroundAlpha: 0,
          preference: "webgl",
          autoStart: false,
        });
        const sheet = await PIXI.Assets.load("out/default/pixi/main-0.json");
        const drawn = {};
        for (const name of names) {
          const sprite = app.stage.addChild(PIXI.Sprite.from(name));
          sprite.position.set(at, at);
          app.render();
          drawn[name] = app.canvas.toDataURL();
          sprite.destroy();
        }
        const walkSheet = [sheet, ...sheet.linkedSheets].find(({ animations }) => animations.walk);
        const panel = new PIXI.NineSliceSprite({ texture: PIXI.Texture.from("panel") });
        const borders = [panel.leftWidth, panel.topHeight, panel.rightWidth, panel.bottomHeight];
        return {
          drawn,
          borders,
          frames: walkSheet.animations.walk.map((texture) => texture.label),
          ...walkSheet.data.meta.timing.walk,
        };
      },
      [Object.keys(sources), SIDE, ANCHOR_AT],
    );
    const { drawn, borders, ...walk } = seen;
    assertDrawn(drawn, sources);
    assert.deepEqual([borders, walk], [[2, 3, 4, 5], manifest.animations.walk]);
  });
}

for (const library of ["phaser", "phaser3"]) {
  test(`${library} draws the source's pixels`, async () => {
    const { project, sources } = buildProject("phaser", false);
    const page = await openPageWithLibrary(chromium, project, `${library}/dist/phaser.min.js`);
    const { drawn, borders } = await page.evaluate(
      async ([names, side, at]) => {
        const scene = await new Promise((resolve) => {
          const preload = function () {
            this.load.multiatlas("art", "out/default/phaser/atlas.json", "out");
          };
          const create = function () {
            resolve(this);
          };
          new Phaser.Game({
            type: Phaser.WEBGL,
            width: side,
            height: side,
            transparent: true,
            pixelArt: true,
            audio: { noAudio: true },
            scene: { preload, create },
          });
        });
        const drawn = {};
        for (const name of names) {
          const image = scene.add.image(at, at, "art", name);
          drawn[name] = await new Promise((resolve) =>
            scene.game.events.once("postrender", () => resolve(scene.game.canvas.toDataURL())),
          );
          image.destroy();
        }
        const panel = scene.add.nineslice(0, 0, "art", "panel");
        return {
          drawn,
          borders: [panel.leftWidth, panel.topHeight, panel.rightWidth, panel.bottomHeight],
        };
      },
      [Object.keys(sources), SIDE, ANCHOR_AT],
    );
    assertDrawn(drawn, sources);
    assert.deepEqual(borders, [2, 3, 4, 5]);
  });
}

test("PixiJS loads all sheets at once, and keeps one theme when another is unloaded", async () => {
  const { project, manifest } = buildProject("pixi", false);
  project.write("config/tilekiln.toml", project.read("config/tilekiln.toml") + "\n[themes.same]");
  project.build();
  const page = await openPageWithLibrary(chromium, project, "pixi.js/dist/pixi.min.js");
  const areAlive = await page.evaluate(async (count) => {
    const urls = (theme) =>
      Array.from({ length: count }, (_, index) => `out/${theme}/pixi/main-${index}.json`);
    await PIXI.Assets.load(urls("default"));
    const sheets = Object.values(await PIXI.Assets.load(urls("same")));
    await PIXI.Assets.unload(urls("default"));
    return sheets.map(({ textureSource }) => !textureSource.destroyed);
  }, manifest.pages.length);
  assert.deepEqual(
    areAlive,
    manifest.pages.map(() => true),
  );
});

for (const library of ["phaser", "phaser3"]) {
  test(`${library} plays the animations, and keeps the origin of art with no anchor`, async () => {
    const project = new TestProject(
      'exports = ["phaser"]\nassets = [{ match = "*", frame_ms = [70, 200], play = "once" }]',
    );
    [0, 1].forEach((frame) => project.writeSprite(`walk_${frame}`, patternImage(frame, 8, 8)));
    project.build();
    const page = await openPageWithLibrary(chromium, project, `${library}/dist/phaser.min.js`);
    const seen = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const preload = function () {
            this.load.multiatlas("art", "out/default/phaser/atlas.json", "out");
            this.load.animation("animations", "out/default/phaser/animations.json");
          };
          const create = function () {
            const sprite = this.add.sprite(0, 0, "art", "walk_0").setOrigin(0, 1).play("walk");
            const advance = (ms) => {
              sprite.anims.update(0, ms);
              return [sprite.frame.name, sprite.anims.isPlaying];
            };
            resolve([...[69, 2, 198, 2].map(advance), [sprite.originX, sprite.originY]]);
          };
          new Phaser.Game({
            type: Phaser.CANVAS,
            audio: { noAudio: true },
            scene: { preload, create },
          });
        }),
    );
    assert.deepEqual(seen, [
      ["walk_0", true],
      ["walk_1", true],
      ["walk_1", true],
      ["walk_1", false],
      [0, 1],
    ]);
  });
}

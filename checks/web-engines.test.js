import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AWKWARD,
  Studio,
  browser,
  differences,
  fromDataUrl,
  pageWith,
  speckled,
} from "./studio.js";

const chromium = await browser();
const [SIDE, ANCHOR_AT] = [160, 80];

/** Trimmed and anchored sprites, an animation and a nine-slice, on more than one page. */
function project(name, rotate) {
  const studio = new Studio(`exports = ["${name}"]
    atlas = { max_size = 96, rotate = ${rotate} }
    assets = [
      { match = "*", anchor = [11, 23] },
      { match = "walk_*", frame_ms = 70 },
      { match = "panel.png", nine_slice = [2, 3, 4, 5], anchor = [0, 0] },
    ]`);
  const sources = {
    panel: speckled(9, 12, 14),
    blank: speckled(0, 30, 30, [30, 0, 0, 0]),
    [AWKWARD]: speckled(8, 25, 31),
  };
  for (let index = 0; index < 4; index++) {
    sources[`walk_${index}`] = speckled(index, 50, 50, [index, 20 - 5 * index, 25 - 5 * index, 9]);
    sources[`post-${index}`] =
      index % 2
        ? speckled(index + 4, 26, 77, [3, 2, 4, 1])
        : speckled(index + 4, 77, 26, [1, 5, 2, 3]);
  }
  Object.entries(sources).forEach(([sprite, picture]) => studio.draw(sprite, picture));
  const manifest = studio.build();
  assert.ok(manifest.pages.length >= 2);
  assert.equal(
    Object.values(manifest.sprites).some((sprite) => sprite.rotated),
    rotate,
  );
  return { studio, sources, manifest };
}

function assertDrawn(drawn, sources) {
  for (const [name, source] of Object.entries(sources)) {
    const at = name === "panel" ? [ANCHOR_AT, ANCHOR_AT] : [ANCHOR_AT - 11, ANCHOR_AT - 23];
    assert.equal(differences(fromDataUrl(drawn[name]), source, { at }), 0, name);
  }
}

for (const rotate of [false, true]) {
  test(`PixiJS draws the source's pixels${rotate ? " from rotated frames" : ""}`, async () => {
    const { studio, sources, manifest } = project("pixi", rotate);
    const page = await pageWith(chromium, studio, "pixi.js/dist/pixi.min.js");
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
        const home = [sheet, ...sheet.linkedSheets].find(({ animations }) => animations.walk);
        const panel = new PIXI.NineSliceSprite({ texture: PIXI.Texture.from("panel") });
        const borders = [panel.leftWidth, panel.topHeight, panel.rightWidth, panel.bottomHeight];
        return {
          drawn,
          borders,
          frames: home.animations.walk.map((texture) => texture.label),
          ...home.data.meta.timing.walk,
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
    const { studio, sources } = project("phaser", false);
    const page = await pageWith(chromium, studio, `${library}/dist/phaser.min.js`);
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
  const { studio, manifest } = project("pixi", false);
  studio.write("config/tilekiln.toml", studio.read("config/tilekiln.toml") + "\n[themes.same]");
  studio.build();
  const page = await pageWith(chromium, studio, "pixi.js/dist/pixi.min.js");
  const areAlive = await page.evaluate(async (count) => {
    const urls = (theme) =>
      Array.from({ length: count }, (_, at) => `out/${theme}/pixi/main-${at}.json`);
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
    const studio = new Studio(
      'exports = ["phaser"]\nassets = [{ match = "*", frame_ms = [70, 200], play = "once" }]',
    );
    [0, 1].forEach((frame) => studio.draw(`walk_${frame}`, speckled(frame, 8, 8)));
    studio.build();
    const page = await pageWith(chromium, studio, `${library}/dist/phaser.min.js`);
    const seen = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const preload = function () {
            this.load.multiatlas("art", "out/default/phaser/atlas.json", "out");
            this.load.animation("animations", "out/default/phaser/animations.json");
          };
          const create = function () {
            const sprite = this.add.sprite(0, 0, "art", "walk_0").setOrigin(0, 1).play("walk");
            const after = (ms) => {
              sprite.anims.update(0, ms);
              return [sprite.frame.name, sprite.anims.isPlaying];
            };
            resolve([...[69, 2, 198, 2].map(after), [sprite.originX, sprite.originY]]);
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

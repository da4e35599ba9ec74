import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "./preview-project.js";
import { AWKWARD, Studio, speckled } from "./studio.js";
import {
  chromium,
  copy,
  drag,
  hasArt,
  inBoth,
  inWindow,
  open,
  painted,
  press,
  says,
} from "./visitor.js";

const { studio } = project('[[assets]]\nsprites = "characters/hero/walk"\nplay = "once"\n');

inBoth(
  "one sprite among 4,357 is found, and so is its place on its page, and back",
  async (t, browser) => {
    const many = new Studio(
      'exports = ["preview"]\n[atlas]\ndedupe = false\n[[assets]]\nmatch = "sheet.png"\nslice = [8, 8]\n',
    );
    many.draw("sheet", speckled(1, 528, 528));
    many.draw(AWKWARD, speckled(2, 9, 9));
    const { sprites } = many.build();
    const page = await open(t, browser, many, "preview.html");
    await says(page, "output", "4,357 found");
    for (const [search, name] of [
      ["ONERROR img", AWKWARD],
      ["4321", "sheet/4321"],
    ]) {
      await page.getByRole("searchbox").fill(search);
      await page.locator("a.card", { hasText: name }).click();
      await page.getByRole("link", { name: "Its place on its page" }).click();
      await says(page, "aside", `at ${sprites[name].rect.slice(0, 2).join(", ")} of`);
      if (name === AWKWARD) await page.getByRole("link", { name: "Sprites", exact: true }).click();
    }
    const [name, { rect }] = Object.entries(sprites).find(
      ([, { rect }]) =>
        Math.hypot(...[0, 1].map((axis) => rect[axis] - sprites["sheet/4321"].rect[axis])) === 12,
    );
    await page.mouse.click(...(await inWindow(page, [rect[0] + 4, rect[1] + 4])));
    await says(page, "h2", name);
    await page.getByRole("link", { name: "Open the sprite" }).click();
    await says(page, "pre", `sprites = "${name}"`);
  },
);

test("a sprite named `__proto__` is shown", async (t) => {
  await hasArt(await open(t, chromium, studio, "preview.html#sprite/__proto__"));
});

inBoth(
  "an animation that does not loop ends, and its facings step together",
  async (t, browser) => {
    const page = await open(t, browser, studio, "preview.html#set/characters%2Fhero%2Fwalk");
    const manifest = JSON.parse(studio.read("out/manifest.json"));
    const clips = ["n", "e", "s", "w"].map(
      (facing) => manifest.animations[manifest.facings["characters/hero/walk"][facing]],
    );
    const assertAt = async (frame) => {
      await painted(page);
      const names = clips.map(({ frames }) => frames.at(frame));
      assert.deepEqual(await page.locator(".caption a").allInnerTexts(), names);
      assert.deepEqual(
        await page.$$eval(".card canvas", (all) => all.map(({ drawn }) => drawn.at(-1)[0])),
        names.map((name) => manifest.sprites[name].rect),
      );
    };
    await page.getByRole("button", { name: "Play again" }).waitFor();
    await assertAt(-1);
    await press(page, "Step back");
    await assertAt(-2);
    await page.getByRole("slider").press("Home");
    await assertAt(0);
    await press(page, "Play");
    await page.getByRole("button", { name: "Play again" }).waitFor();

    const looping = await open(
      t,
      browser,
      project().studio,
      "preview.html#set/characters%2Fhero%2Fwalk",
    );
    await press(looping, "Pause");
    await looping.getByRole("button", { name: "Play", exact: true }).waitFor();
  },
);

inBoth(
  "zoomed cards are whole, the tools stay, and so does the scroll through a build",
  async (t, browser) => {
    const large = new Studio('exports = ["preview"]');
    [1, 2, 3].forEach((seed) => large.draw(`hall${seed}`, speckled(seed, 500, 400)));
    large.build();
    const page = await open(t, browser, large, "preview.html");
    await page.getByLabel("Zoom").selectOption("4");
    const [card, art] = await Promise.all(
      [".card", ".card canvas"].map((part) => page.locator(part).first().boundingBox()),
    );
    assert.ok(art.width === 2000 && art.x > card.x && art.x + art.width < card.x + card.width);
    await page.getByRole("searchbox").pressSequentially("hal");
    await page.$eval(".scroll", (cards) => cards.scrollTo(300, 2000));
    large.draw("hall4", speckled(4, 500, 400));
    large.build();
    await says(page, "output", "4 found");
    await page.keyboard.type("l");
    assert.equal(await page.getByRole("searchbox").inputValue(), "hall");

    await page.$eval(".scroll", (cards) => cards.scrollTo(300, 2000));
    large.draw("hall5", speckled(5, 500, 400));
    large.build();
    await says(page, "output", "5 found");
    assert.deepEqual(
      await page.$eval(".scroll", (cards) => [cards.scrollLeft, cards.scrollTop]),
      [300, 2000],
    );
    for (const part of ["#status", "select"])
      assert.ok((await page.locator(part).first().boundingBox()).y > 0);
  },
);

inBoth("settings copied from the page give what was set up by eye", async (t, browser) => {
  const { studio, manifest } = project();
  const page = await open(t, browser, studio, "preview.html#sprite/blocks%2Fplatform");
  const [x, y] = manifest.sprites["blocks/platform"].anchor;
  await drag(page, await inWindow(page, [x, y]), await inWindow(page, [x + 3, y - 2]));
  await page.locator(".viewport").press("ArrowUp");
  await page.getByLabel("Footprint x").press("ArrowUp");
  await page.getByLabel("Height in blocks").press("ArrowUp");
  const own = await copy(page);

  await page.goto(page.url().replace("blocks%2Fplatform", "props%2Ftree"));
  await says(page, "h2", "props/tree");
  await page.getByLabel("Anchor y").press("Control+a");
  await page.keyboard.type(String(manifest.sprites["props/tree"].size[1] - 5));
  await page.getByLabel("Settings for").selectOption("props/");
  const folder = await copy(page);
  studio.edit((text) => text + own + folder);
  const { sprites } = studio.build();
  const { anchor, footprint, block_height } = sprites["blocks/platform"];
  assert.deepEqual([anchor, footprint, block_height], [[x + 3, y - 3], [2, 1], 1]);
  for (const { anchor, size } of [sprites["props/tree"], sprites["props/table"]])
    assert.deepEqual(anchor, [size[0] / 2, size[1] - 5]);
});

test("a channel is shown as a theme is", async (t) => {
  const lit = new Studio('exports = ["preview"]\n[channels.normal]\nsuffix = "_n"\n');
  ["wall", "wall_n"].forEach((name, seed) => lit.draw(name, speckled(seed, 8, 8)));
  lit.build();
  const page = await open(t, chromium, lit, "preview.html#sprite/wall");
  await page.getByLabel("Theme").selectOption({ label: "normal (channel)" });
  await page.waitForFunction(() =>
    document.querySelector("canvas.art").source?.includes("/normal/"),
  );
});

test("what was set up is kept for the folder, until the settings say otherwise", async (t) => {
  const { studio } = project();
  const page = await open(t, chromium, studio, "preview.html#sprites");
  await page.locator("a.card", { hasText: "props/barrel" }).press("Enter");
  await page.getByLabel("Anchor x").fill("10");
  await page.getByLabel("Height in blocks").fill("1");
  const own = await copy(page);
  studio.edit((text) => text + own.replace("[10,", "[12,"));
  studio.build();
  await says(page, "aside", "anchor 12,");
  assert.equal(await page.getByLabel("Anchor x").inputValue(), "12");
  await page.getByLabel("Settings for").selectOption("props/");
  assert.match(await copy(page), /block_height = 1/);

  await page.goBack();
  await says(page, ":focus", "props/barrel");
});

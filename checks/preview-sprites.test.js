// Tests of the preview's Sprites and Pages tabs, its animation player, and its editor for one
// sprite.

import assert from "node:assert/strict";
import { test } from "node:test";
import { buildPreviewProject } from "./preview-project.js";
import { HOSTILE_NAME, TestProject, patternImage } from "./helpers.js";
import {
  chromium,
  clickButton,
  clickCopy,
  drag,
  openPage,
  testInBothBrowsers,
  toWindowPoint,
  waitForArt,
  waitForPaint,
  waitForText,
} from "./page-helpers.js";

const { project } = buildPreviewProject(
  '[[assets]]\nsprites = "characters/hero/walk"\nplay = "once"\n',
);

testInBothBrowsers(
  "a search among 4,357 sprites leads to a sprite's atlas page, and a click there to a sprite",
  async (t, browser) => {
    const many = new TestProject(
      'exports = ["preview"]\n[atlas]\ndedupe = false\n[[assets]]\nmatch = "sheet.png"\nslice = [8, 8]\n',
    );
    many.writeSprite("sheet", patternImage(1, 528, 528));
    many.writeSprite(HOSTILE_NAME, patternImage(2, 9, 9));
    const { sprites } = many.build();
    const page = await openPage(t, browser, many, "preview.html");
    await waitForText(page, "output", "4,357 found");
    for (const [search, name] of [
      ["ONERROR img", HOSTILE_NAME],
      ["4321", "sheet/4321"],
    ]) {
      await page.getByRole("searchbox").fill(search);
      await page.locator("a.card", { hasText: name }).click();
      await page.getByRole("link", { name: "Its place on its page" }).click();
      await waitForText(page, "aside", `at ${sprites[name].rect.slice(0, 2).join(", ")} of`);
      if (name === HOSTILE_NAME)
        await page.getByRole("link", { name: "Sprites", exact: true }).click();
    }
    // Click a sprite next to the selected one, which is certain to be in view.
    const [name, { rect }] = Object.entries(sprites).find(
      ([, { rect }]) =>
        Math.hypot(...[0, 1].map((axis) => rect[axis] - sprites["sheet/4321"].rect[axis])) === 12,
    );
    await page.mouse.click(...(await toWindowPoint(page, [rect[0] + 4, rect[1] + 4])));
    await waitForText(page, "h2", name);
    await page.getByRole("link", { name: "Open the sprite" }).click();
    await waitForText(page, "pre", `sprites = "${name}"`);
  },
);

test("a sprite named `__proto__` is shown", async (t) => {
  await waitForArt(await openPage(t, chromium, project, "preview.html#sprite/__proto__"));
});

testInBothBrowsers(
  "an animation that does not loop ends, and its facings step together",
  async (t, browser) => {
    const page = await openPage(t, browser, project, "preview.html#set/characters%2Fhero%2Fwalk");
    const manifest = JSON.parse(project.read("out/manifest.json"));
    const clips = ["n", "e", "s", "w"].map(
      (facing) => manifest.animations[manifest.facings["characters/hero/walk"][facing]],
    );
    const assertShowsFrame = async (frame) => {
      await waitForPaint(page);
      const names = clips.map(({ frames }) => frames.at(frame));
      assert.deepEqual(await page.locator(".caption a").allInnerTexts(), names);
      assert.deepEqual(
        await page.$$eval(".card canvas", (all) => all.map(({ drawn }) => drawn.at(-1)[0])),
        names.map((name) => manifest.sprites[name].rect),
      );
    };
    await page.getByRole("button", { name: "Play again" }).waitFor();
    await assertShowsFrame(-1);
    await clickButton(page, "Step back");
    await assertShowsFrame(-2);
    await page.getByRole("slider").press("Home");
    await assertShowsFrame(0);
    await clickButton(page, "Play");
    await page.getByRole("button", { name: "Play again" }).waitFor();

    const looping = await openPage(
      t,
      browser,
      buildPreviewProject().project,
      "preview.html#set/characters%2Fhero%2Fwalk",
    );
    await clickButton(looping, "Pause");
    await looping.getByRole("button", { name: "Play", exact: true }).waitFor();
  },
);

testInBothBrowsers(
  "zoomed cards are not cropped, and the toolbar, search and scroll position survive a build",
  async (t, browser) => {
    const large = new TestProject('exports = ["preview"]');
    [1, 2, 3].forEach((seed) => large.writeSprite(`hall${seed}`, patternImage(seed, 500, 400)));
    large.build();
    const page = await openPage(t, browser, large, "preview.html");
    await page.getByLabel("Zoom").selectOption("4");
    const [card, art] = await Promise.all(
      [".card", ".card canvas"].map((part) => page.locator(part).first().boundingBox()),
    );
    assert.ok(art.width === 2000 && art.x > card.x && art.x + art.width < card.x + card.width);
    await page.getByRole("searchbox").pressSequentially("hal");
    await page.$eval(".scroll", (cards) => cards.scrollTo(300, 2000));
    large.writeSprite("hall4", patternImage(4, 500, 400));
    large.build();
    await waitForText(page, "output", "4 found");
    await page.keyboard.type("l");
    assert.equal(await page.getByRole("searchbox").inputValue(), "hall");

    await page.$eval(".scroll", (cards) => cards.scrollTo(300, 2000));
    large.writeSprite("hall5", patternImage(5, 500, 400));
    large.build();
    await waitForText(page, "output", "5 found");
    assert.deepEqual(
      await page.$eval(".scroll", (cards) => [cards.scrollLeft, cards.scrollTop]),
      [300, 2000],
    );
    for (const part of ["#status", "select"])
      assert.ok((await page.locator(part).first().boundingBox()).y > 0);
  },
);

testInBothBrowsers(
  "settings copied from the page reproduce the edited anchor, footprint and height",
  async (t, browser) => {
    const { project, manifest } = buildPreviewProject();
    const page = await openPage(t, browser, project, "preview.html#sprite/blocks%2Fplatform");
    const [x, y] = manifest.sprites["blocks/platform"].anchor;
    await drag(page, await toWindowPoint(page, [x, y]), await toWindowPoint(page, [x + 3, y - 2]));
    await page.locator(".viewport").press("ArrowUp");
    await page.getByLabel("Footprint x").press("ArrowUp");
    await page.getByLabel("Height in blocks").press("ArrowUp");
    const spriteSnippet = await clickCopy(page);

    await page.goto(page.url().replace("blocks%2Fplatform", "props%2Ftree"));
    await waitForText(page, "h2", "props/tree");
    await page.getByLabel("Anchor y").press("Control+a");
    await page.keyboard.type(String(manifest.sprites["props/tree"].size[1] - 5));
    await page.getByLabel("Settings for").selectOption("props/");
    const folderSnippet = await clickCopy(page);
    project.editSettings((text) => text + spriteSnippet + folderSnippet);
    const { sprites } = project.build();
    const { anchor, footprint, block_height } = sprites["blocks/platform"];
    assert.deepEqual([anchor, footprint, block_height], [[x + 3, y - 3], [2, 1], 1]);
    for (const { anchor, size } of [sprites["props/tree"], sprites["props/table"]])
      assert.deepEqual(anchor, [size[0] / 2, size[1] - 5]);
  },
);

test("a channel can be selected in the theme menu", async (t) => {
  const lit = new TestProject('exports = ["preview"]\n[channels.normal]\nsuffix = "_n"\n');
  ["wall", "wall_n"].forEach((name, seed) => lit.writeSprite(name, patternImage(seed, 8, 8)));
  lit.build();
  const page = await openPage(t, chromium, lit, "preview.html#sprite/wall");
  await page.getByLabel("Theme").selectOption({ label: "normal (channel)" });
  await page.waitForFunction(() =>
    document.querySelector("canvas.art").source?.includes("/normal/"),
  );
});

test("edits survive a build and apply to a folder, unless the settings override them", async (t) => {
  const { project } = buildPreviewProject();
  const page = await openPage(t, chromium, project, "preview.html#sprites");
  await page.locator("a.card", { hasText: "props/barrel" }).press("Enter");
  await page.getByLabel("Anchor x").fill("10");
  await page.getByLabel("Height in blocks").fill("1");
  const spriteSnippet = await clickCopy(page);
  project.editSettings((text) => text + spriteSnippet.replace("[10,", "[12,"));
  project.build();
  await waitForText(page, "aside", "anchor 12,");
  assert.equal(await page.getByLabel("Anchor x").inputValue(), "12");
  await page.getByLabel("Settings for").selectOption("props/");
  assert.match(await clickCopy(page), /block_height = 1/);

  await page.goBack();
  await waitForText(page, ":focus", "props/barrel");
});

// Tests of the preview's Sprites and Pages tabs, its animation player, and its view of one sprite.

import assert from "node:assert/strict";
import { test } from "node:test";
import { buildPreviewProject } from "./preview-project.js";
import { HOSTILE_NAME, TestProject, patternImage } from "./helpers.js";
import {
  chromium,
  clickButton,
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
    await waitForText(page, "aside", "anchor 4, 4");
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

test("a name is found with its file's extension, or typed into the address, and going back restores the focus", async (t) => {
  const page = await openPage(t, chromium, project, "preview.html#sprite/props/barrel");
  await waitForText(page, "h2", "props/barrel");
  await page.getByRole("link", { name: "All sprites" }).click();
  await page.getByRole("searchbox").fill("barrel.png");
  await page.locator("a.card", { hasText: "props/barrel" }).press("Enter");
  await waitForText(page, "aside", "tilekiln edit");
  await page.goBack();
  await waitForText(page, "a:focus", "props/barrel");
});

test("a change of zoom keeps the first card in view, and Pages returns to a result", async (t) => {
  const many = new TestProject(
    'exports = ["preview"]\n[[assets]]\nmatch = "sheet.png"\nslice = [40, 40]\n',
  );
  many.writeSprite("sheet", patternImage(1, 400, 400));
  many.build();
  const page = await openPage(t, chromium, many, "preview.html");
  await page.locator("a.card", { hasText: "sheet/21" }).evaluate((card) => card.scrollIntoView());
  await page.getByLabel("Zoom").selectOption("8");
  const [card, list] = await Promise.all(
    [page.locator("a.card", { hasText: "sheet/21" }), page.locator(".scroll")].map((part) =>
      part.boundingBox(),
    ),
  );
  assert.ok(Math.abs(card.y - list.y) < 2);

  await page.getByRole("link", { name: "Pages" }).click();
  await page.getByRole("searchbox").fill("sheet/55");
  async function assertIsCentred() {
    const [x, y, width, height] = JSON.parse(many.read("out/manifest.json")).sprites["sheet/55"]
      .rect;
    await waitForText(page, "aside", `at ${x}, ${y} of`);
    const [point, box] = [
      await toWindowPoint(page, [x + width / 2, y + height / 2]),
      await page.locator(".viewport").boundingBox(),
    ];
    assert.ok(Math.hypot(point[0] - box.x - box.width / 2, point[1] - box.y - box.height / 2) < 4);
  }
  await page.getByRole("link", { name: "sheet/55" }).click();
  await assertIsCentred();
  await page.locator(".viewport").press("ArrowLeft");
  await page.getByRole("link", { name: "sheet/55" }).click();
  await assertIsCentred();
  many.writeSprite("a large one", patternImage(2, 300, 300));
  many.build();
  await assertIsCentred();
});

// Tests of the preview's Maps and Boards tabs, and of how it shows failed builds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { buildPreviewProject } from "./preview-project.js";
import { TestProject, countDifferences, imageFromDataUrl, launchChromium } from "./helpers.js";
import {
  cellInWindow,
  chromium,
  clickButton,
  drawnRects,
  isOutlined,
  openPage,
  testInBothBrowsers,
  toWindowPoint,
  waitForArt,
  waitForPaint,
  waitForText,
} from "./page-helpers.js";

const { project, manifest } = buildPreviewProject('[[maps]]\nmatch = "maps/*"\n');
// A page on the disk may draw local images on a canvas, but reading the canvas back needs this
// flag.
const pixelReadingBrowser = await launchChromium("--allow-file-access-from-files");
const REDUCED_MOTION = { reducedMotion: "reduce" };

/** Sets the zoom to exactly 1×, by zooming in until the limit of 64× and then halving six times. */
async function zoomToActualSize(page) {
  await page.locator(".viewport").first().focus();
  await page.keyboard.type("+".repeat(8) + "-".repeat(6));
  await waitForPaint(page);
  const scale = await page.$eval(
    "canvas.art",
    (canvas) => canvas.getContext("2d").getTransform().a,
  );
  assert.equal(scale, 1);
}

/**
 * Asserts that the viewport, which must be at a zoom of 1×, shows the whole picture and nothing
 * else. `corner` is the position of the picture's top left corner in the art's coordinates.
 */
async function assertShows(page, picture, corner, description) {
  await waitForArt(page);
  const [x, y] = await toWindowPoint(page, corner);
  const box = await page.locator("canvas.art").boundingBox();
  const shown = imageFromDataUrl(await page.$eval("canvas.art", (canvas) => canvas.toDataURL()));
  const [left, top] = [x - box.x, y - box.y].map(Math.round);
  const fits = left + picture.width <= shown.width && top + picture.height <= shown.height;
  assert.ok(left >= 0 && top >= 0 && fits, `all of ${description} is in view`);
  assert.equal(countDifferences(shown, picture, { at: [left, top], tolerance: 1 }), 0, description);
}

for (const [name, built] of [
  ["upright", project],
  ["rotated", buildPreviewProject("[atlas]\nrotate = true\n").project],
]) {
  test(`a board drawn from ${name} sprites matches its exported picture`, async (t) => {
    for (const board of ["inn", "tight"]) {
      const corner = await cornerOfPicture(t, board);
      const page = await openPage(
        t,
        pixelReadingBrowser,
        built,
        `preview.html#boards/${board}`,
        REDUCED_MOTION,
      );
      await waitForArt(page);
      await zoomToActualSize(page);
      for (const theme of ["default", "cozy-clean", "night", "voxel"]) {
        await page.getByLabel("Theme", { exact: true }).selectOption(theme);
        await page.waitForFunction(
          (theme) => document.querySelector("canvas.art").source?.includes(theme),
          theme,
        );

        await assertShows(
          page,
          built.readImage(`out/${theme}/boards/${board}.png`),
          corner,
          `${board} in ${theme}`,
        );
      }
    }
  });
}

/**
 * Returns the top left corner of a board's exported picture, in the art's coordinates. The picture
 * covers the board's floor and every sprite that extends beyond it.
 */
async function cornerOfPicture(t, board) {
  const page = await openPage(t, chromium, project, `preview.html#boards/${board}`, REDUCED_MOTION);
  await waitForArt(page);
  const destinations = (await drawnRects(page)).map(([, to]) => to);
  return [0, 1].map((axis) =>
    Math.min(manifest.boards[board].bounds[axis], ...destinations.map((to) => to[axis])),
  );
}

async function readCanvases(page, selector) {
  const urls = await page.$$eval(selector, (all) => all.map((canvas) => canvas.toDataURL()));
  return urls.map(imageFromDataUrl);
}

test("every canvas of every view has pixels", async (t) => {
  for (const view of ["maps", "boards", "terrains", "pages", "sprites"]) {
    // A card's canvas has pixels only while it is in view, so the window must show all the cards.
    const page = await openPage(t, pixelReadingBrowser, project, `preview.html#${view}`, {
      viewport: { width: 1600, height: 2400 },
    });
    const selector = "canvas:not(.guides)";
    await page.waitForFunction((selector) => {
      const all = [...document.querySelectorAll(selector)];
      return all.length > 0 && all.every(({ drawn }) => drawn?.length > 0);
    }, selector);
    const all = await readCanvases(page, selector);
    assert.ok(all.length > 0 && all.every(({ data }) => data.some(Boolean)), view);
  }
});

test("themes shown side by side have the same shapes in different colours", async (t) => {
  const page = await openPage(
    t,
    pixelReadingBrowser,
    project,
    "preview.html#boards/inn",
    REDUCED_MOTION,
  );
  await page.getByLabel("Every theme").check();
  await page.waitForFunction(
    () => [...document.querySelectorAll("canvas.art")].filter(({ source }) => source).length === 4,
  );
  await zoomToActualSize(page);
  const all = await readCanvases(page, "canvas.art");
  const alpha = ({ data }) => data.filter((_, index) => index % 4 === 3);
  assert.deepEqual(alpha(all[0]), alpha(all[2]));
  assert.ok(countDifferences(all[0], all[2]) > 10_000);
});

testInBothBrowsers(
  "a map is shown in every theme, and its layers can be hidden",
  async (t, browser) => {
    const page = await openPage(t, browser, project, "preview.html");
    await waitForArt(page);
    const all = (await drawnRects(page)).length;
    await page.getByLabel("things").uncheck();
    assert.ok((await drawnRects(page)).length < all - 20);
    await page.getByLabel("Every theme").check();
    await page.waitForFunction(
      () =>
        new Set([...document.querySelectorAll("canvas.art")].flatMap(({ source }) => source ?? []))
          .size === 4,
    );
  },
);

test("water is animated on a board and in the Terrains tab", async (t) => {
  for (const view of ["boards", "terrains"]) {
    const page = await openPage(t, chromium, project, `preview.html#${view}`);
    await waitForArt(page);
    await page.waitForFunction(
      (frame) => String(document.querySelector("canvas.art").drawn) !== frame,
      String(await drawnRects(page)),
    );
  }
});

testInBothBrowsers(
  "the table lists each cell's depth, and the tooltip names the sprite under the pointer",
  async (t, browser) => {
    const page = await openPage(t, browser, project, "preview.html#boards/tight");
    await waitForArt(page);
    const rows = await page
      .locator("tbody tr")
      .evaluateAll((all) =>
        all.map(
          ({ cells, className }) => `${cells[0].innerText}: ${cells[1].innerText} ${className}`,
        ),
      );
    assert.deepEqual(rows, ["0, 0: 2 error", "1, 1: 1 "]);
    // The top of the wall on cell (2, 2) covers the floor of cell (0, 0), so the tooltip names the
    // wall.
    await page.mouse.move(...(await cellInWindow(page, 0, 0)));
    assert.equal(
      await page.innerText("#tip"),
      "blocks/wall\nCell 2, 2\nheight 2, depth 0\nblocks/wall",
    );
    // This point is a transparent corner of that wall's image, so the click selects the wall behind
    // it.
    await page.mouse.click(...(await toWindowPoint(page, [-14.5, -7.5])));
    await waitForText(page, "aside", "Cell 1, 1");
  },
);

testInBothBrowsers(
  "a board over its cap fails the build, and is shown as failed",
  async (t, browser) => {
    const { project } = buildPreviewProject();
    project.editSettings((text) =>
      text.replace('occlusion-over-cap = "warn"', "").replace('"?..", ', '"#..", '),
    );
    assert.equal(project.tilekiln("build"), 1);
    const page = await openPage(t, browser, project, "preview.html");
    await waitForArt(page);
    assert.deepEqual(
      await page.getByLabel("Board", { exact: true }).locator("option").allInnerTexts(),
      ["inn", "tight (failed)"],
    );
    await waitForText(page, "aside", "Failed");
    assert.equal(await page.innerText("#status"), "Build failed");
    // The walls are the only sprites on this board that are 48 pixels high.
    const walls = (await drawnRects(page)).filter(([source]) => source[3] === 48);
    assert.equal(walls.length, 3);
  },
);

testInBothBrowsers(
  "a large board draws only what is in view, and can still be seen whole",
  async (t, browser) => {
    const rows = JSON.stringify(Array(100).fill("g".repeat(100)));
    const { project } = buildPreviewProject(
      `[boards.large]\nlegend.g = "terrains/grass"\nrows = ${rows}\n`,
    );
    const page = await openPage(t, browser, project, "preview.html#boards/large");
    await waitForArt(page);
    const box = await page.locator("canvas.art").boundingBox();
    const [left, top] = await toWindowPoint(page, [0, 0]);
    const destinations = (await drawnRects(page)).map(([, to]) => to);
    const isInView = ([x, y, width, height]) =>
      left + x + width > box.x &&
      left + x < box.x + box.width &&
      top + y + height > box.y &&
      top + y < box.y + box.height;
    assert.ok(
      destinations.length < 15_000 && destinations.every(isInView),
      `${destinations.length} of 30,000`,
    );
    await clickButton(page, "Fit");
    assert.ok(
      (await cellInWindow(page, 0, 99))[0] > box.x &&
        (await cellInWindow(page, 99, 0))[0] < box.x + box.width,
    );
  },
);

testInBothBrowsers("a fitted view fits again when the window is resized", async (t, browser) => {
  const page = await openPage(t, browser, project, "preview.html#boards/inn");
  const [left, , right] = manifest.boards.inn.bounds;
  const width = async () =>
    (await toWindowPoint(page, [right, 0]))[0] - (await toWindowPoint(page, [left, 0]))[0];
  const wide = await width();
  await page.setViewportSize({ width: 520, height: 700 });
  await waitForPaint(page);
  const narrow = await width();
  assert.ok(narrow > 400 && narrow < 520 && wide > 800, `${wide}, then ${narrow}`);
});

testInBothBrowsers(
  "under `watch`, the scroll, the focus, the table and the camera survive failed builds",
  async (t, browser) => {
    const { project } = buildPreviewProject();
    const page = await openPage(t, browser, project, "preview.html#boards/inn");
    project.watch(t);
    await clickButton(page, "Zoom in");
    await page.locator(".viewport").press("ArrowRight");
    await page.locator("tbody button").nth(3).focus();
    await page.$eval(".depths", (table) => table.scrollTo(20, 60));
    const readUiState = async () => [
      await page.$eval(".depths", (table) => [
        table.scrollLeft,
        table.scrollTop,
        document.activeElement.textContent,
      ]),
      (await cellInWindow(page, 0, 0))[0],
    ];
    const before = await readUiState();
    assert.deepEqual(before[0].slice(0, 2), [20, 60]);

    const settings = project.read("config/tilekiln.toml");
    project.write("assets/half.png", "not a picture");
    await waitForText(page, "#findings", "assets/half.png");
    project.editSettings((text) => `${text}\n[atlsa]`);
    await waitForText(page, "#findings", "atlsa");
    assert.equal(await page.innerText("#status"), "Build failed");
    project.writeSprite("half", project.readImage("assets/blocks/wall.png"));
    project.write("config/tilekiln.toml", settings);
    await waitForText(page, "#status", "1 warning");
    assert.deepEqual(await readUiState(), before);

    await page.getByText("something tall in front").click();
    project.editSettings((text) =>
      text.replace('occlusion-over-cap = "warn"', 'occlusion-over-cap = "allow"'),
    );
    await waitForText(page, "#status", "Built");
    assert.equal(await page.locator("table").count(), 0);
  },
);

test("a first build that fails still has a page that says why, with collapsible findings", async (t) => {
  const broken = new TestProject('exports = ["preview"]');
  for (let n = 0; n < 150; n++) broken.write(`assets/half${n}.png`, "not a picture");
  assert.equal(broken.tilekiln("build"), 1);
  const page = await openPage(t, chromium, broken, "preview.html");
  assert.match(await page.innerText("#findings"), /half0\.png[^]*the other 50/);
  await page.click("#findings summary");
  assert.ok((await page.locator("#findings").boundingBox()).height < 40);
});

test("a raised tile is outlined where it lies, and a clicked cell forgets a sprite that has left it", async (t) => {
  const board = (top) => `[boards.pile]\nrows = ["a"]\nlegend.a = ["blocks/counter", "${top}"]\n`;
  const { project } = buildPreviewProject(board("terrains/wood"));
  const page = await openPage(t, chromium, project, "preview.html#boards/pile");
  await waitForArt(page);
  const top = await cellInWindow(page, 0, 0, 16);
  await page.mouse.click(...top);
  await page.locator("aside a", { hasText: "terrains/wood" }).waitFor();
  assert.ok(await isOutlined(page, top));

  project.editSettings((text) => text.replace(board("terrains/wood"), board("props/barrel")));
  project.build();
  await page.locator("aside", { hasText: "blocks/counter + props/barrel" }).waitFor();
  assert.doesNotMatch(await page.innerText("aside"), /terrains\/wood/);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "./preview-project.js";
import { Studio, browser, differences, fromDataUrl } from "./studio.js";
import {
  atCell,
  chromium,
  drawn,
  hasArt,
  inBoth,
  inWindow,
  open,
  painted,
  press,
  says,
} from "./visitor.js";

const { studio, manifest } = project('[[maps]]\nmatch = "maps/*"\n');
// A page on the disk may draw its neighbours' pixels; only this flag lets a test read them back.
const reader = await browser("--allow-file-access-from-files");
const STILL = { reducedMotion: "reduce" };

/** Sets the zoom to exactly 1×, by zooming in until the limit of 64× and then halving six times. */
async function zoomToActualSize(page) {
  await page.locator(".viewport").first().focus();
  await page.keyboard.type("+".repeat(8) + "-".repeat(6));
  await painted(page);
  const scale = await page.$eval(
    "canvas.art",
    (canvas) => canvas.getContext("2d").getTransform().a,
  );
  assert.equal(scale, 1);
}

/** Compares the viewport, at full size, with a picture whose top left is this pixel of the art. */
async function assertShows(page, picture, corner, what) {
  await hasArt(page);
  const [[x, y], box] = [
    await inWindow(page, corner),
    await page.locator("canvas.art").boundingBox(),
  ];
  const shown = fromDataUrl(await page.$eval("canvas.art", (canvas) => canvas.toDataURL()));
  const [left, top] = [x - box.x, y - box.y].map(Math.round);
  const fits = left + picture.width <= shown.width && top + picture.height <= shown.height;
  assert.ok(left >= 0 && top >= 0 && fits, `all of ${what} is in view`);
  assert.equal(differences(shown, picture, { at: [left, top], slack: 1 }), 0, what);
}

for (const [name, built] of [
  ["upright", studio],
  ["rotated", project("[atlas]\nrotate = true\n").studio],
]) {
  test(`boards from ${name} sprites equal the pipeline's pictures`, async (t) => {
    for (const board of ["inn", "tight"]) {
      const corner = await cornerOfPicture(t, board);
      const page = await open(t, reader, built, `preview.html#boards/${board}`, STILL);
      await hasArt(page);
      await zoomToActualSize(page);
      for (const theme of ["default", "cozy-clean", "night", "voxel"]) {
        await page.getByLabel("Theme", { exact: true }).selectOption(theme);
        await page.waitForFunction(
          (theme) => document.querySelector("canvas.art").source?.includes(theme),
          theme,
        );

        await assertShows(
          page,
          built.picture(`out/${theme}/boards/${board}.png`),
          corner,
          `${board} in ${theme}`,
        );
      }
    }
  });
}

/** A board's picture starts at its floors, or at the first sprite that reaches past them. */
async function cornerOfPicture(t, board) {
  const page = await open(t, chromium, studio, `preview.html#boards/${board}`, STILL);
  await hasArt(page);
  const places = (await drawn(page)).map(([, to]) => to);
  return [0, 1].map((axis) =>
    Math.min(manifest.boards[board].bounds[axis], ...places.map((to) => to[axis])),
  );
}

async function canvases(page, selector) {
  const urls = await page.$$eval(selector, (all) => all.map((canvas) => canvas.toDataURL()));
  return urls.map(fromDataUrl);
}

test("every canvas of every view has pixels", async (t) => {
  for (const view of ["maps", "boards", "terrains", "pages", "sprites"]) {
    // A card has pixels only while it is in view.
    const page = await open(t, reader, studio, `preview.html#${view}`, {
      viewport: { width: 1600, height: 2400 },
    });
    const selector = "canvas:not(.guides)";
    await page.waitForFunction((selector) => {
      const all = [...document.querySelectorAll(selector)];
      return all.length > 0 && all.every(({ drawn }) => drawn?.length > 0);
    }, selector);
    const all = await canvases(page, selector);
    assert.ok(all.length > 0 && all.every(({ data }) => data.some(Boolean)), view);
  }
});

test("themes side by side have one shape, in other colours", async (t) => {
  const page = await open(t, reader, studio, "preview.html#boards/inn", STILL);
  await page.getByLabel("Every theme").check();
  await page.waitForFunction(
    () => [...document.querySelectorAll("canvas.art")].filter(({ source }) => source).length === 4,
  );
  await zoomToActualSize(page);
  const all = await canvases(page, "canvas.art");
  const alpha = ({ data }) => data.filter((_, at) => at % 4 === 3);
  assert.deepEqual(alpha(all[0]), alpha(all[2]));
  assert.ok(differences(all[0], all[2]) > 10_000);
});

inBoth("a map is shown in every theme, and its layers can be hidden", async (t, browser) => {
  const page = await open(t, browser, studio, "preview.html");
  await hasArt(page);
  const all = (await drawn(page)).length;
  await page.getByLabel("things").uncheck();
  assert.ok((await drawn(page)).length < all - 20);
  await page.getByLabel("Every theme").check();
  await page.waitForFunction(
    () =>
      new Set([...document.querySelectorAll("canvas.art")].flatMap(({ source }) => source ?? []))
        .size === 4,
  );
});

test("water moves on a board and in the sandbox", async (t) => {
  for (const view of ["boards", "terrains"]) {
    const page = await open(t, chromium, studio, `preview.html#${view}`);
    await hasArt(page);
    await page.waitForFunction(
      (frame) => String(document.querySelector("canvas.art").drawn) !== frame,
      String(await drawn(page)),
    );
  }
});

inBoth(
  "the table tells each cell's depth, and the pointer names what is seen",
  async (t, browser) => {
    const page = await open(t, browser, studio, "preview.html#boards/tight");
    await hasArt(page);
    const rows = await page
      .locator("tbody tr")
      .evaluateAll((all) =>
        all.map(
          ({ cells, className }) => `${cells[0].innerText}: ${cells[1].innerText} ${className}`,
        ),
      );
    assert.deepEqual(rows, ["0, 0: 2 error", "1, 1: 1 "]);
    // The top of the front wall covers the floor of the first cell.
    await page.mouse.move(...(await atCell(page, 0, 0)));
    assert.equal(
      await page.innerText("#tip"),
      "blocks/wall\nCell 2, 2\nheight 2, depth 0\nblocks/wall",
    );
    // This is within that wall's canvas, but beside its pixels.
    await page.mouse.click(...(await inWindow(page, [-14.5, -7.5])));
    await says(page, "aside", "Cell 1, 1");
  },
);

inBoth("a board over its cap fails the build, and is shown as failed", async (t, browser) => {
  const { studio } = project();
  studio.edit((text) =>
    text.replace('occlusion-over-cap = "warn"', "").replace('"?..", ', '"#..", '),
  );
  assert.equal(studio.tilekiln("build"), 1);
  const page = await open(t, browser, studio, "preview.html");
  await hasArt(page);
  assert.deepEqual(
    await page.getByLabel("Board", { exact: true }).locator("option").allInnerTexts(),
    ["inn", "tight (failed)"],
  );
  await says(page, "aside", "Failed");
  assert.equal(await page.innerText("#status"), "Build failed");
  assert.equal((await drawn(page)).filter(([[, , , height]]) => height === 48).length, 3);
});

inBoth(
  "a large board draws only what is in view, and can still be seen whole",
  async (t, browser) => {
    const rows = JSON.stringify(Array(100).fill("g".repeat(100)));
    const { studio } = project(`[boards.large]\nlegend.g = "terrains/grass"\nrows = ${rows}\n`);
    const page = await open(t, browser, studio, "preview.html#boards/large");
    await hasArt(page);
    const box = await page.locator("canvas.art").boundingBox();
    const [[left, top], places] = [
      await inWindow(page, [0, 0]),
      (await drawn(page)).map(([, to]) => to),
    ];
    const isInView = ([x, y, width, height]) =>
      left + x + width > box.x &&
      left + x < box.x + box.width &&
      top + y + height > box.y &&
      top + y < box.y + box.height;
    assert.ok(places.length < 15_000 && places.every(isInView), `${places.length} of 30,000`);
    await press(page, "Fit");
    assert.ok(
      (await atCell(page, 0, 99))[0] > box.x && (await atCell(page, 99, 0))[0] < box.x + box.width,
    );
  },
);

inBoth("a fitted view fits again when the window is resized", async (t, browser) => {
  const page = await open(t, browser, studio, "preview.html#boards/inn");
  const [left, , right] = manifest.boards.inn.bounds;
  const width = async () =>
    (await inWindow(page, [right, 0]))[0] - (await inWindow(page, [left, 0]))[0];
  const wide = await width();
  await page.setViewportSize({ width: 520, height: 700 });
  await painted(page);
  const narrow = await width();
  assert.ok(narrow > 400 && narrow < 520 && wide > 800, `${wide}, then ${narrow}`);
});

inBoth(
  "under `watch`, the scroll, the focus, the table and the camera stay through failures",
  async (t, browser) => {
    const { studio } = project();
    const page = await open(t, browser, studio, "preview.html#boards/inn");
    studio.watch(t);
    await press(page, "Zoom in");
    await page.locator(".viewport").press("ArrowRight");
    await page.locator("tbody button").nth(3).focus();
    await page.$eval(".depths", (table) => table.scrollTo(20, 60));
    const place = async () => [
      await page.$eval(".depths", (table) => [
        table.scrollLeft,
        table.scrollTop,
        document.activeElement.textContent,
      ]),
      (await atCell(page, 0, 0))[0],
    ];
    const before = await place();
    assert.deepEqual(before[0].slice(0, 2), [20, 60]);

    const settings = studio.read("config/tilekiln.toml");
    studio.write("assets/half.png", "not a picture");
    await says(page, "#findings", "assets/half.png");
    studio.edit((text) => `${text}\n[atlsa]`);
    await says(page, "#findings", "atlsa");
    assert.equal(await page.innerText("#status"), "Build failed");
    studio.draw("half", studio.picture("assets/blocks/wall.png"));
    studio.write("config/tilekiln.toml", settings);
    await says(page, "#status", "1 warning");
    assert.deepEqual(await place(), before);

    await page.getByText("something tall in front").click();
    studio.edit((text) =>
      text.replace('occlusion-over-cap = "warn"', 'occlusion-over-cap = "allow"'),
    );
    await says(page, "#status", "Built");
    assert.equal(await page.locator("table").count(), 0);
  },
);

test("a first build that fails still has a page that says why, and its findings fold", async (t) => {
  const broken = new Studio('exports = ["preview"]');
  for (let n = 0; n < 150; n++) broken.write(`assets/half${n}.png`, "not a picture");
  assert.equal(broken.tilekiln("build"), 1);
  const page = await open(t, chromium, broken, "preview.html");
  assert.match(await page.innerText("#findings"), /half0\.png[^]*the other 50/);
  await page.click("#findings summary");
  assert.ok((await page.locator("#findings").boundingBox()).height < 40);
});

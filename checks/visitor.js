// Opening the report and the preview from the disk, and using them as an artist does.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { browser, stockFirefox } from "./studio.js";

export const chromium = await browser();
const firefox = await stockFirefox();

/** Runs a test in Chromium and in Firefox. */
export function inBoth(title, run) {
  test(`Chromium: ${title}`, (t) => run(t, chromium));
  test(`Firefox: ${title}`, (t) => run(t, firefox));
}

/** Each canvas then lists what was last drawn on it, and the page the text that was last copied. */
function spy() {
  const { drawImage, clearRect } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect(...rect) {
      this.canvas.drawn = [];
      clearRect.apply(this, rect);
    },
    drawImage(image, ...rects) {
      (this.canvas.drawn ??= []).push([rects.slice(0, 4), rects.slice(4)]);
      this.canvas.source = image.src;
      drawImage.call(this, image, ...rects);
    },
  });
  // A blank tab has no clipboard.
  if (navigator.clipboard)
    navigator.clipboard.writeText = async (text) => void (window.copied = text);
}

/** The test fails on any script error. */
export async function open(t, launched, studio, address, options = {}) {
  const page = await launched.newPage({ viewport: { width: 1300, height: 900 }, ...options });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.addInitScript(spy);
  await page.goto(`${pathToFileURL(studio.path("out"))}/${address}`);
  await page.waitForSelector("time");
  t.after(async () => {
    const injected = await page.evaluate(() => window.injected);
    await page.close();
    assert.deepEqual([errors, injected], [[], undefined]);
  });
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const says = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor();
export const painted = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

export async function copy(page) {
  await page.getByRole("button", { name: "Copy" }).first().click();
  return page.evaluate(() => window.copied);
}

/** The source and the destination of each sprite in the first viewport. */
export async function drawn(page) {
  await painted(page);
  return page.$eval("canvas.art", (canvas) => canvas.drawn);
}

export const hasArt = (page) =>
  page.waitForFunction(() => document.querySelector("canvas.art")?.drawn?.length > 0);

/** Where a pixel of the art is in the window. */
export async function inWindow(page, pixel) {
  await painted(page);
  return page.$eval(
    "canvas.art",
    (canvas, [x, y]) => {
      const [point, box] = [
        canvas.getContext("2d").getTransform().transformPoint({ x, y }),
        canvas.getBoundingClientRect(),
      ];
      return [box.left + point.x, box.top + point.y];
    },
    pixel,
  );
}

/** The same for the centre of a cell of the sample's grid, or a point so far above that. */
export const atCell = (page, x, y, lift = 0) => inWindow(page, [(x - y) * 16, (x + y) * 8 - lift]);

/** With no stop between the two points. */
export async function drag(page, from, to, button = "left") {
  await page.mouse.move(...from);
  await page.mouse.down({ button });
  await page.mouse.move(...to);
  await page.mouse.up({ button });
}

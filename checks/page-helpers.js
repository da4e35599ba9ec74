// Helpers that open the report and the preview from the disk, and operate them as a user would.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, launchFirefox } from "./helpers.js";

export const chromium = await launchChromium();
const firefox = await launchFirefox();

/**
 * Registers a test twice, to run in Chromium and in Firefox. `run` gets the test and the browser.
 */
export function testInBothBrowsers(title, run, options = {}) {
  test(`Chromium: ${title}`, options, (t) => run(t, chromium));
  test(`Firefox: ${title}`, options, (t) => run(t, firefox));
}

/**
 * Runs in the page before its own scripts, and records what they do. `canvas.drawn` lists the
 * source and destination rectangles of each image drawn since the canvas was cleared, and
 * `canvas.source` is the URL of the last one. `canvas.outline` is the last path that was stroked. `window.copied` is the text that was last copied to
 * the clipboard.
 */
function installSpies() {
  const { drawImage, clearRect, stroke } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    clearRect(...rect) {
      this.canvas.drawn = [];
      clearRect.apply(this, rect);
    },
    stroke(path) {
      this.canvas.outline = path;
      stroke.call(this, path);
    },
    drawImage(image, ...rects) {
      (this.canvas.drawn ??= []).push([rects.slice(0, 4), rects.slice(4)]);
      this.canvas.source = image.src;
      drawImage.call(this, image, ...rects);
    },
  });
  // This function also runs in the initial blank tab, which has no clipboard.
  if (navigator.clipboard) {
    navigator.clipboard.writeText = async (text) => {
      window.copied = text;
    };
  }
}

/**
 * Opens a page from the project's output folder, or at an HTTP address, and waits until it shows the time of the run. When
 * the test `t` ends, it fails if the page threw an error or ran a script injected through a name.
 */
export async function openPage(t, launchedBrowser, project, address, options = {}) {
  const page = await launchedBrowser.newPage({
    viewport: { width: 1300, height: 900 },
    ...options,
  });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.addInitScript(installSpies);
  await page.goto(new URL(address, `${pathToFileURL(project.path("out"))}/`).href);
  await page.waitForSelector("time", { state: "attached" });
  t.after(async () => {
    const injected = await page.evaluate(() => window.injected);
    await page.close();
    assert.deepEqual([errors, injected], [[], undefined]);
  });
  return page;
}

/** Clicks the button that has exactly this name. */
export function clickButton(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Waits until an element that matches the selector contains the text. */
export function waitForText(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/**
 * Waits for two animation frames, by which time any repaint that the page had requested is done.
 */
export function waitForPaint(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** Clicks the page's first Copy button, and returns the text that it copied. */
export async function clickCopy(page) {
  await page.getByRole("button", { name: "Copy" }).first().click();
  return page.evaluate(() => window.copied);
}

/** Returns the source and destination rectangles of each sprite drawn in the first viewport. */
export async function drawnRects(page) {
  await waitForPaint(page);
  return page.$eval("canvas.art", (canvas) => canvas.drawn);
}

/** Waits until the first viewport has drawn at least one image. */
export function waitForArt(page) {
  return page.waitForFunction(() => document.querySelector("canvas.art")?.drawn?.length > 0);
}

/**
 * Converts a position in the first viewport's art to window coordinates, for use with the mouse.
 */
export async function toWindowPoint(page, pixel) {
  await waitForPaint(page);
  return page.$eval(
    "canvas.art",
    (canvas, [x, y]) => {
      const point = canvas.getContext("2d").getTransform().transformPoint({ x, y });
      const box = canvas.getBoundingClientRect();
      return [box.left + point.x, box.top + point.y];
    },
    pixel,
  );
}

/**
 * Returns the window coordinates of a cell's centre, on the sample's 32×16 isometric grid.
 * `elevation` moves the point up by that many art pixels.
 */
export function cellInWindow(page, x, y, elevation = 0) {
  return toWindowPoint(page, [(x - y) * 16, (x + y) * 8 - elevation]);
}

/** Drags the mouse in a single jump, so the page gets no positions between the two points. */
export async function drag(page, from, to, button = "left") {
  await page.mouse.move(...from);
  await page.mouse.down({ button });
  await page.mouse.move(...to);
  await page.mouse.up({ button });
}

/** Whether the last outline that the first viewport drew is around this point of the window. */
export async function isOutlined(page, point) {
  await waitForPaint(page);
  return page.$eval(
    "canvas.guides",
    (canvas, [x, y]) => {
      const box = canvas.getBoundingClientRect();
      return canvas.getContext("2d").isPointInPath(canvas.outline, x - box.left, y - box.top);
    },
    point,
  );
}

// Measures how long an edit and a saved sprite take to reach the editor's page, against a cold build.
// The arguments are the tilekiln program, built for release, and a folder of sprites, of which ten
// copies are made. Each copy has other colours, or the copies would be packed only once. A third
// argument of `--equal` leaves them equal.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { TestProject, findProgram } from "./helpers.js";

const ROUNDS = 9;
const [program, folder, option] = process.argv.slice(2);

/** Returns a PNG with an amount added to one channel. */
function recoloured(file, channel, amount) {
  const bytes = fs.readFileSync(file);
  // Some files have bytes after their last chunk, which pngjs refuses.
  const picture = PNG.sync.read(bytes.subarray(0, bytes.indexOf("IEND") + 8));
  for (let at = channel; at < picture.data.length; at += 4) picture.data[at] += amount;
  return PNG.sync.write(picture);
}

const project = new TestProject("");
const files = fs
  .readdirSync(folder, { recursive: true })
  .filter((file) => file.endsWith(".png"))
  .sort();
for (let copy = 0; copy < 10; copy++) {
  for (const file of files) {
    const bytes = recoloured(path.join(folder, file), 1, option === "--equal" ? 0 : copy);
    project.write(`assets/${copy}/${file}`, bytes);
  }
}

/** The time in milliseconds since 1970, which the page and this program agree on. */
const now = () => performance.timeOrigin + performance.now();

function coldBuild() {
  fs.rmSync(project.path("built"), { recursive: true, force: true });
  const start = now();
  const { status } = spawnSync(program, [
    "build",
    "--project",
    project.root,
    "--out",
    project.path("built"),
  ]);
  if (status !== 0) throw new Error("The build failed.");
  return now() - start;
}

/** Runs in the page. Notes when the last click was, and when each atlas page and anchor is first drawn. */
function recordTimes() {
  const now = () => performance.timeOrigin + performance.now();
  addEventListener("click", () => (window.clickedAt = now()), true);
  const { drawImage } = CanvasRenderingContext2D.prototype;
  const seen = new Set();
  CanvasRenderingContext2D.prototype.drawImage = function (image, ...rects) {
    drawImage.call(this, image, ...rects);
    const key = `${image.src} ${document.querySelector("aside p").textContent}`;
    if (!seen.has(key)) window.drawnAt = now();
    seen.add(key);
  };
}

const { address } = await project.edit(undefined, program);
const browser = await chromium.launch({ executablePath: findProgram("chromium", "CHROMIUM") });
const page = await browser.newPage({ viewport: { width: 1300, height: 900 } });
await page.addInitScript(recordTimes);
await page.goto(`${address}#sprite/3/${files[0].replace(".png", "")}`);
await page.waitForFunction(() => window.drawnAt, null, { timeout: 120_000 });

/** Waits for the page to draw something new, and returns when it did. */
async function nextDrawing(after) {
  await page.waitForFunction((after) => window.drawnAt > after, after, { polling: 500 });
  return page.evaluate(() => window.drawnAt);
}

async function saveSprite(round) {
  const bytes = recoloured(path.join(folder, files[0]), 0, 20 + round);
  const start = now();
  project.write(`assets/3/${files[0]}`, bytes);
  return (await nextDrawing(start)) - start;
}

async function editAnchor(round) {
  await page.getByLabel("Anchor x").fill(String(round + 1));
  await page.locator(".lines").waitFor();
  const before = now();
  await page.getByRole("button", { name: "Save" }).click();
  return (await nextDrawing(before)) - (await page.evaluate(() => window.clickedAt));
}

for (const [title, action] of [
  ["A saved sprite", saveSprite],
  ["An edit", editAnchor],
]) {
  const pairs = [];
  for (let round = 0; round < ROUNDS; round++) pairs.push([await action(round), coldBuild()]);
  const [time, cold] = pairs.sort(([a, b], [c, d]) => a / b - c / d)[Math.floor(ROUNDS / 2)];
  console.log(
    `${title} / a cold build: ${(time / cold).toFixed(3)} (${time.toFixed(0)} ms / ${cold.toFixed(0)} ms)`,
  );
}
await browser.close();

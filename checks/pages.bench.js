// How long the report and the preview take to be usable on large projects, against the sample.
// The argument is a folder of sprites, of which ten copies are made.

import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { ROOT, Studio, installed } from "./studio.js";

const RUNS = 9;
const MAP_SIDE = 512;

function sample() {
  const studio = new Studio(fs.readFileSync(`${ROOT}/config/tilekiln.toml`));
  fs.cpSync(`${ROOT}/assets`, studio.path("assets"), { recursive: true });
  fs.cpSync(`${ROOT}/config`, studio.path("config"), { recursive: true });
  return studio;
}

function tenCopies(folder) {
  const studio = new Studio('exports = ["preview"]');
  for (let copy = 0; copy < 10; copy++)
    fs.cpSync(folder, studio.path(`assets/${copy}`), { recursive: true });
  return studio;
}

/** The sample, with its map repeated. */
function largeMap() {
  const studio = sample();
  studio.edit((text) => text.replace(/^(max_occlusion|no_overlap).*/gm, ""));
  const repeated = (_, start, csv) => {
    const rows = csv
      .trim()
      .split("\n")
      .map((row) => row.split(",").filter(Boolean));
    const cell = (_, at) =>
      rows[Math.floor(at / MAP_SIDE) % rows.length][(at % MAP_SIDE) % rows[0].length];
    return start + Array.from({ length: MAP_SIDE ** 2 }, cell).join();
  };
  const map = studio
    .read("assets/maps/island.tmx")
    .replace(/(<data encoding="csv">)([^<]*)/g, repeated);
  studio.write(
    "assets/maps/island.tmx",
    map.replace(
      /(<(?:map|layer) [^>]*?)width="\d+" height="\d+"/g,
      `$1width="${MAP_SIDE}" height="${MAP_SIDE}"`,
    ),
  );
  return studio;
}

/** Notes when the page last drew a sprite that it had not, or else showed its run. */
function timeUsable() {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  const usable = () => requestAnimationFrame(() => (window.usableAt = performance.now()));
  let isDue = false;
  CanvasRenderingContext2D.prototype.drawImage = function (...parameters) {
    drawImage.apply(this, parameters);
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => [usable(), (isDue = false)]);
  };
  new MutationObserver(
    (_, observer) => document.querySelector("time") && [usable(), observer.disconnect()],
  ).observe(document, { childList: true, subtree: true });
}

const browser = await chromium.launch({ executablePath: installed("chromium", "CHROMIUM") });
async function milliseconds(studio, address) {
  const page = await browser.newPage({
    viewport: { width: 1300, height: 900 },
    reducedMotion: "reduce",
  });
  await page.addInitScript(timeUsable);
  await page.goto(`${pathToFileURL(studio.path("out"))}/${address}`);
  await page.waitForFunction(() => performance.now() > window.usableAt + 500, null, {
    polling: 100,
  });
  const time = await page.evaluate(() => window.usableAt);
  await page.close();
  return time;
}

const [own, copies, map] = [sample(), tenCopies(process.argv[2]), largeMap()];
[own, copies, map].forEach((studio) => studio.build());
const cases = [
  ["Ten copies", copies, ["report.html", "preview.html#sprites", "preview.html#pages"]],
  [`A map of ${MAP_SIDE}×${MAP_SIDE}`, map, ["report.html", "preview.html#maps"]],
];
const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
for (const [name, studio, addresses] of cases) {
  for (const address of addresses) {
    const [small, large] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      small.push(await milliseconds(own, address));
      large.push(await milliseconds(studio, address));
    }
    console.log(
      `${name}, ${address}: ${(median(large) / median(small)).toFixed(1)} times the sample's ${median(small).toFixed(0)} ms`,
    );
  }
}
await browser.close();

// Plays the game of the manual's tutorial with a keyboard and a mouse, and fails unless the screen
// shows the results. It needs an X display, `xdotool` and `xwd`. The first argument is the game's
// program, and the second, if there is one, is a PNG file to save the last screen in.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { PNG } from "pngjs";

const [program, pictureFile] = process.argv.slice(2);
/** The red, green and blue of the hero's shirt and of the grass, as the sample's art has them. */
const [SHIRT, GRASS] = ["176,68,64", "92,154,72"];

const xdotool = (...words) => execFileSync("xdotool", words, { encoding: "utf8" }).trim();

/** Returns a picture of the window. */
function capture(window) {
  const dump = execFileSync("xwd", ["-silent", "-id", window], { maxBuffer: 1 << 26 });
  const field = (index) => dump.readUInt32BE(4 * index);
  const picture = new PNG({ width: field(4), height: field(5) });
  // The header is followed by a palette, and then by rows of blue, green and red.
  const [start, pixelBytes, rowBytes] = [field(0) + 12 * field(19), field(11) / 8, field(12)];
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      const at = start + y * rowBytes + x * pixelBytes;
      picture.data.set([dump[at + 2], dump[at + 1], dump[at], 255], 4 * (y * picture.width + x));
    }
  }
  return picture;
}

/** Returns the x of each pixel of a colour. */
function columnsOf(colour, { width, data }) {
  const columns = [];
  for (let at = 0; at < data.length; at += 4) {
    if (data.subarray(at, at + 3).join() === colour) columns.push((at / 4) % width);
  }
  return columns;
}

/** Waits until the window shows something, and returns that picture. */
async function waitUntil(what, window, isShown) {
  for (let attempt = 0; attempt < 100; attempt++) {
    const picture = capture(window);
    if (isShown(picture)) return picture;
    await setTimeout(100);
  }
  assert.fail(`The game never showed ${what}.`);
}

const env = { ...process.env, LIBGL_ALWAYS_SOFTWARE: "1" };
const game = spawn(program, { env, stdio: "inherit", timeout: 120_000 });
try {
  const window = execFileSync(
    "xdotool",
    ["search", "--sync", "--onlyvisible", "--name", "My game"],
    { timeout: 60_000 },
  )
    .toString()
    .trim();
  xdotool("windowmove", window, "0", "0", "mousemove", "--window", window, "400", "150");
  const first = await waitUntil("the hero", window, (seen) => columnsOf(SHIRT, seen).length > 0);

  xdotool("keydown", "Right");
  await waitUntil(
    "a walk",
    window,
    (seen) => columnsOf(SHIRT, seen)[0] > columnsOf(SHIRT, first)[0] + 60,
  );
  xdotool("keyup", "Right", "mousedown", "1");
  const isNew = (seen) =>
    columnsOf(GRASS, { ...seen, data: seen.data.subarray(0, 4 * seen.width * 170) }).length > 0;
  assert.ok(!isNew(first));
  const last = await waitUntil("new grass", window, isNew);
  if (pictureFile) fs.writeFileSync(pictureFile, PNG.sync.write(last));
} finally {
  game.kill();
}

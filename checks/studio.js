// Throwaway projects, made-up art, and ways to compare pictures.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = path.join(import.meta.dirname, "..");
const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "tilekiln-"));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true, force: true }));
/** Needs escaping in HTML, XML, URLs and Godot's text format. */
export const AWKWARD = `<img src=x onerror="window.injected=1"> & 'é' #1 100%`;

/** A section that gives the sample's walls and grass a value of every type. */
export const DATA_SECTION = `
[[assets]]
sprites = ["blocks/wall", "terrains/grass"]
[assets.data]
solid = true
cost = -3
speed = 0.5
note = ${JSON.stringify(AWKWARD)}
lines = "one\\n\\ttwo"
drops = ["wood", 2]
light = { radius = 4 }
`;

export function program(name) {
  return path.join(process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target"), "debug", name);
}

/** The program that `variable` names, or else the one on the PATH. */
export function installed(name, variable) {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name));
  return process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
}

export async function browser(...flags) {
  const executablePath = installed("chromium", "CHROMIUM");
  const opened = await chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", ...flags],
  });
  after(() => opened.close());
  return opened;
}

/** Playwright drives a stock Firefox through WebDriver BiDi. From 1.66 it sends a command that the ESR lacks. */
export async function stockFirefox() {
  const opened = await firefox.launch({
    channel: "moz-firefox",
    executablePath: installed("firefox-esr", "FIREFOX"),
  });
  after(() => opened.close());
  return opened;
}

export class Studio {
  constructor(settings) {
    this.root = fs.mkdtempSync(path.join(SCRATCH, "studio-"));
    this.write("config/tilekiln.toml", settings);
  }

  /** A copy of the sample's art, with a board for its map, and these exports and further settings. */
  static sample(exports, more = "") {
    const settings = fs.readFileSync(path.join(ROOT, "config/tilekiln.toml"), "utf8");
    const board = fs.readFileSync(path.join(import.meta.dirname, "inn.toml"), "utf8");
    const studio = new Studio(
      settings
        .replace(/^exports = .*/m, `exports = ${JSON.stringify(exports)}`)
        .replace(/^\[\[maps]][^]*/m, board) + more,
    );
    fs.cpSync(path.join(ROOT, "assets"), studio.path("assets"), { recursive: true });
    return studio;
  }

  path(file) {
    return path.join(this.root, file);
  }

  write(file, content) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  draw(name, picture) {
    this.write(`assets/${name}.png`, PNG.sync.write(picture));
  }

  picture(file) {
    return PNG.sync.read(fs.readFileSync(this.path(file)));
  }

  /** Runs the command, and gives its exit code. */
  tilekiln(...parameters) {
    return spawnSync(program("tilekiln"), [...parameters, "--project", this.root], {
      stdio: "ignore",
    }).status;
  }

  /** Builds after every save, until the test ends. */
  watch(t) {
    const watch = spawn(program("tilekiln"), ["watch", "--project", this.root], {
      stdio: "ignore",
    });
    // A hook that fails skips those after it.
    watch.unref();
    process.on("exit", () => watch.kill());
    t.after(() => watch.kill());
  }

  /** Replaces the settings with what a function makes of them. */
  edit(change) {
    this.write("config/tilekiln.toml", change(this.read("config/tilekiln.toml")));
  }

  /** Builds, and gives the manifest. */
  build() {
    const built = spawnSync(program("tilekiln"), ["build", "--project", this.root], {
      encoding: "utf8",
    });
    assert.equal(built.status, 0, built.stdout + built.stderr);
    return JSON.parse(this.read("out/manifest.json"));
  }

  /** What the runtime draws for rows of terrain names, from the blob set and from the dual set. */
  tiles(rows) {
    return JSON.parse(
      this.run(program("runtime_tiles"), "out/manifest.json", JSON.stringify(rows)),
    );
  }

  run(executable, ...parameters) {
    const env = { ...process.env, QT_QPA_PLATFORM: "offscreen", HOME: this.root };
    return execFileSync(executable, parameters, {
      cwd: this.root,
      env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 26,
      timeout: 300_000,
    });
  }
}

/** Opaque pixels that all differ, within clear margins of left, top, right and bottom. */
export function speckled(seed, width, height, [left, top, right, bottom] = [0, 0, 0, 0]) {
  const picture = new PNG({ width, height });
  picture.data.fill(0);
  for (let y = top; y < height - bottom; y++) {
    for (let x = left; x < width - right; x++) {
      picture.data.set(
        [(x * 7) % 256, (y * 11) % 256, (seed * 37 + (x >> 5)) % 256, 255],
        4 * (y * width + x),
      );
    }
  }
  return picture;
}

export function pixel({ data, width, height }, x, y) {
  const inside = x >= 0 && y >= 0 && x < width && y < height;
  const rgba = inside ? [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))] : [];
  return rgba[3] ? rgba : [0, 0, 0, 0];
}

/**
 * How many of `found`'s pixels differ from `wanted` with its top left at `at`. Programs that
 * premultiply alpha round translucent pixels their own way, which `slack` allows for.
 */
export function differences(found, wanted, { at = [0, 0], slack = 0 } = {}) {
  const weighed = (rgba) =>
    rgba.map((value, channel) => (channel < 3 ? (value * rgba[3]) / 255 : value));
  let count = 0;
  for (let y = 0; y < found.height; y++) {
    for (let x = 0; x < found.width; x++) {
      const [a, b] = [pixel(found, x, y), pixel(wanted, x - at[0], y - at[1])].map(weighed);
      count += a.some((value, channel) => Math.abs(value - b[channel]) > slack);
    }
  }
  return count;
}

export function fromDataUrl(url) {
  return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
}

/** A page with this library, served from the project's folder on a free loopback port. */
export async function pageWith(chromium, studio, library) {
  studio.write("index.html", "<!doctype html><body></body>");
  const server = http.createServer(({ url }, response) => {
    fs.readFile(studio.path(decodeURIComponent(url)), (error, bytes) =>
      response.writeHead(error ? 404 : 200).end(bytes),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const page = await chromium.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.addScriptTag({ path: path.join(import.meta.dirname, "node_modules", library) });
  return page;
}

// Helpers for all the tests: temporary tilekiln projects, generated art, browsers, and image
// comparison.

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
/** The commands that tests have started, and that run until they are stopped. */
const children = new Set();

process.on("exit", () => {
  for (const child of children) child.kill();
  fs.rmSync(SCRATCH, { recursive: true, force: true });
});
/**
 * A sprite name that needs escaping in HTML, XML, URLs and Godot's text format. If a page treats it
 * as markup, it sets `window.injected`.
 */
export const HOSTILE_NAME = `<img src=x onerror="window.injected=1"> & 'é' #1 100%`;

/** A settings section that attaches custom data of every type to the sample's wall and grass. */
export const DATA_SECTION = `
[[assets]]
sprites = ["blocks/wall", "terrains/grass"]
[assets.data]
solid = true
cost = -3
speed = 0.5
note = ${JSON.stringify(HOSTILE_NAME)}
lines = "one\\n\\ttwo"
drops = ["wood", 2]
light = { radius = 4 }
`;

/** Returns the path of one of the workspace's executables, which `cargo build` must have built. */
export function builtProgram(name) {
  return path.join(process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target"), "debug", name);
}

/**
 * Returns the path in the environment variable if that is set, or else the path of `name` on the
 * PATH. Returns undefined if the program is not found.
 */
export function findProgram(name, variable) {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name));
  return process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
}

/** Launches Chromium with these extra flags, and closes it when the file's tests have finished. */
export async function launchChromium(...flags) {
  const executablePath = findProgram("chromium", "CHROMIUM");
  const browser = await chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", ...flags],
  });
  after(() => browser.close());
  return browser;
}

/**
 * Launches the system's Firefox, which Playwright drives through WebDriver BiDi. Playwright is
 * pinned in package.json, because from version 1.66 it sends a command that Firefox ESR lacks.
 */
export async function launchFirefox() {
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("firefox-esr", "FIREFOX"),
  });
  after(() => browser.close());
  return browser;
}

/** A tilekiln project in a temporary folder. Its methods take paths relative to that folder. */
export class TestProject {
  constructor(settings) {
    this.root = fs.mkdtempSync(path.join(SCRATCH, "project-"));
    if (settings !== undefined) this.write("config/tilekiln.toml", settings);
  }

  /**
   * Creates a copy of the sample project with these exports. Its Tiled map is replaced by the board
   * in inn.toml, and `extraSettings` is appended to its settings.
   */
  static sample(exports, extraSettings = "") {
    const settings = fs.readFileSync(path.join(ROOT, "config/tilekiln.toml"), "utf8");
    const board = fs.readFileSync(path.join(import.meta.dirname, "inn.toml"), "utf8");
    const project = new TestProject(
      settings
        .replace(/^exports = .*/m, `exports = ${JSON.stringify(exports)}`)
        .replace(/^\[\[maps]][^]*/m, board) + extraSettings,
    );
    fs.cpSync(path.join(ROOT, "assets"), project.path("assets"), { recursive: true });
    return project;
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

  /** Saves an image in the art folder, as the sprite with this name. */
  writeSprite(name, picture) {
    this.write(`assets/${name}.png`, PNG.sync.write(picture));
  }

  readImage(file) {
    return PNG.sync.read(fs.readFileSync(this.path(file)));
  }

  /** Runs the tilekiln command on this project, and returns its exit code. */
  tilekiln(...parameters) {
    return spawnSync(builtProgram("tilekiln"), [...parameters, "--project", this.root], {
      stdio: "ignore",
    }).status;
  }

  /**
   * Starts `tilekiln watch`, which builds after every save, and stops it when the test `t` ends.
   */
  watch(t) {
    const watch = spawn(builtProgram("tilekiln"), ["watch", "--project", this.root], {
      stdio: "ignore",
    });
    // If an earlier `after` hook fails, ours is skipped. So the child process must not keep Node
    // running, and it is also killed on exit.
    watch.unref();
    children.add(watch);
    t.after(() => watch.kill());
  }

  /**
   * Starts `tilekiln edit`, and stops it when the test `t` ends, if one is given. Returns the address
   * that it prints, and its process.
   */
  async edit(t, program = builtProgram("tilekiln")) {
    const editor = spawn(program, ["edit", "--no-open", "--project", this.root], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    children.add(editor);
    t?.after(() => editor.kill());
    const [line] = await once(editor.stdout, "data");
    editor.stdout.destroy();
    editor.unref();
    return { address: String(line).trim(), editor };
  }

  /** Passes the text of the settings file to `change`, and saves the result. */
  editSettings(change) {
    this.write("config/tilekiln.toml", change(this.read("config/tilekiln.toml")));
  }

  /** Runs `tilekiln build`, asserts that it succeeds, and returns the parsed manifest. */
  build() {
    const built = spawnSync(builtProgram("tilekiln"), ["build", "--project", this.root], {
      encoding: "utf8",
    });
    assert.equal(built.status, 0, built.stdout + built.stderr);
    return JSON.parse(this.read("out/manifest.json"));
  }

  /**
   * Autotiles a map with the Rust runtime, as a reference to compare against. `rows` has the
   * terrain name of each cell. Returns two lists of tiles: one from the blob set and one from the
   * dual-grid set.
   */
  runtimeTiles(rows) {
    return JSON.parse(
      this.run(builtProgram("runtime_tiles"), "out/manifest.json", JSON.stringify(rows)),
    );
  }

  /** Runs a program in the project's folder and returns its output. Throws if the program fails. */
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

/**
 * Generates an image whose colour changes from pixel to pixel, so that any shift or flip is
 * detected. The last argument gives the widths of its transparent margins. Each seed gives
 * different colours.
 */
export function patternImage(seed, width, height, [left, top, right, bottom] = [0, 0, 0, 0]) {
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

/** Generates an image of one colour, given as `[r, g, b, a]`. */
export function solidImage(colour, width, height) {
  const picture = new PNG({ width, height });
  picture.data.fill(Buffer.from(colour));
  return picture;
}

/**
 * Returns a pixel as `[r, g, b, a]`. A pixel that is transparent or outside the image is all zeros.
 */
export function pixelAt({ data, width, height }, x, y) {
  const inside = x >= 0 && y >= 0 && x < width && y < height;
  const rgba = inside ? [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))] : [];
  return rgba[3] ? rgba : [0, 0, 0, 0];
}

/**
 * Counts the pixels of `actual` that differ from `expected`, when the top left corner of `expected`
 * is placed at `at`. A channel may differ by up to `tolerance`, because programs that premultiply
 * alpha round translucent pixels in different ways.
 */
export function countDifferences(actual, expected, { at = [0, 0], tolerance = 0 } = {}) {
  let count = 0;
  for (let y = 0; y < actual.height; y++) {
    for (let x = 0; x < actual.width; x++) {
      const a = premultiply(pixelAt(actual, x, y));
      const b = premultiply(pixelAt(expected, x - at[0], y - at[1]));
      if (a.some((value, channel) => Math.abs(value - b[channel]) > tolerance)) count++;
    }
  }
  return count;
}

function premultiply([red, green, blue, alpha]) {
  return [(red * alpha) / 255, (green * alpha) / 255, (blue * alpha) / 255, alpha];
}

/**
 * Returns a function that gives the same sequence of pseudo-random positive integers on every run.
 */
export function seededRandom() {
  let state = 1;
  return () => {
    // These are the constants of the MINSTD generator.
    state = (state * 48271) % 2147483647;
    return state;
  };
}

/** Decodes a PNG from a base64 data URL. */
export function imageFromDataUrl(url) {
  return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
}

/**
 * Serves the project's folder on a free loopback port, and opens a blank page there that has loaded
 * a script. `library` is the script's path within node_modules.
 */
export async function openPageWithLibrary(chromium, project, library) {
  project.write("index.html", "<!doctype html><body></body>");
  const server = http.createServer(({ url }, response) => {
    fs.readFile(project.path(decodeURIComponent(url)), (error, bytes) =>
      response.writeHead(error ? 404 : 200).end(bytes),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const page = await chromium.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.addScriptTag({ path: path.join(import.meta.dirname, "node_modules", library) });
  return page;
}

/**
 * Generates a white 2:1 diamond of this width, with rows of transparent pixels below and above it.
 */
export function diamond(width, below = 0, above = 0) {
  const picture = new PNG({ width, height: above + width / 2 + below });
  for (let y = 0; y < width / 2; y++) {
    const half = 2 * Math.min(y + 1, width / 2 - y);
    picture.data.fill(
      255,
      4 * ((above + y + 0.5) * width - half),
      4 * ((above + y + 0.5) * width + half),
    );
  }
  return picture;
}

// The output of one build: its sprites, its scenes, and the atlas pages and data files that are
// loaded on demand.

import { html } from "../shared/elements.js";
import { loadDataScript } from "../shared/runs.js";
import { requestRepaint } from "./updates.js";

/** @import { Pair } from "../shared/types.js" */
/** @import { BuildInfo, ContentHash, Scene, Sprite, SpriteBlock, Theme } from "./types.js" */

/** The sprite roles, in the order in which the Rust code numbers them. */
const ROLES = /** @type {const} */ (["still", "frame", "copy", "tile"]);

/**
 * Looks up sprites in the sprite table. Rows are decoded on demand, so that a project with very
 * many sprites opens quickly.
 */
class Sprites {
  /**
   * @param {SpriteBlock[]} blocks All but the last have the same number of sprites.
   * @param {Sprites} [previous] The sprites of the build before.
   */
  constructor(blocks, previous) {
    this.blocks = blocks;
    /** @type {string[]} */
    this.names = /** @type {string[]} */ ([]).concat(...blocks.map(({ names }) => names));
    this.blockLength = blocks[0]?.names.length;
    this.rowLength = blocks[0]?.numbers.length / this.blockLength;
    /**
     * The results of earlier calls to `named`.
     * @type {Map<string, Sprite | undefined>}
     */
    this.cache = new Map();
    /**
     * The index of each sprite, built on the first call to `named`.
     * @type {Map<string, number> | undefined}
     */
    this.indexByName = undefined;
    if (
      previous?.names.length === this.names.length &&
      previous.names.every((name, index) => name === this.names[index])
    ) {
      this.indexByName = previous.indexByName;
    }
  }

  /**
   * Returns a sprite's role without decoding the rest of its row.
   * @param {number} index
   */
  roleAt(index) {
    const { numbers } = this.blocks[Math.floor(index / this.blockLength)];
    return ROLES[numbers[(index % this.blockLength) * this.rowLength]];
  }

  /**
   * Decodes the sprite at an index. The fields are read in the order in which the Rust code writes
   * them.
   * @param {number} index
   * @returns {Sprite}
   */
  at(index) {
    const { names, numbers, clips } = this.blocks[Math.floor(index / this.blockLength)];
    const row = index % this.blockLength;
    let cursor = row * this.rowLength;
    const readNumber = () => numbers[cursor++];
    const readPair = () => /** @type {Pair} */ ([readNumber(), readNumber()]);
    return {
      name: names[row],
      clip: clips[row],
      role: ROLES[readNumber()],
      page: readNumber(),
      rect: [...readPair(), ...readPair()],
      rotated: readNumber() === 1,
      isBaseChecked: readNumber() === 1,
      blocks: readNumber(),
      size: readPair(),
      offset: readPair(),
      anchor: readPair(),
      footprint: readPair(),
    };
  }

  /**
   * Returns the sprite with this name, or undefined. The same name always gives the same object.
   * @param {string} name
   */
  named(name) {
    if (!this.cache.has(name)) {
      this.indexByName ??= new Map(this.names.map((name, index) => [name, index]));
      const index = this.indexByName.get(name);
      this.cache.set(name, index === undefined ? undefined : this.at(index));
    }
    return this.cache.get(name);
  }

  /**
   * Returns the indices of the sprites that satisfy a predicate.
   * @param {(name: string, index: number) => boolean} predicate
   */
  findIndices(predicate) {
    return [...this.names.keys()].filter((index) => predicate(this.names[index], index));
  }
}

/** All the art of one build. A new build gets a new instance. */
export class Art {
  /**
   * @param {[BuildInfo, ContentHash[], Scene[]]} data The value in `preview.data.js`.
   * @param {string} folder The URL prefix of the build's files. It is empty for a published build,
   *   and names the draft folder for a build that failed its checks.
   * @param {(error: Error, art: Art) => void} onLoadError Called when one of the build's files
   *   cannot be loaded.
   */
  constructor([info, blockHashes, scenes], folder, onLoadError) {
    this.folder = folder;
    this.onLoadError = onLoadError;
    this.grid = info.grid;
    this.pages = info.pages;
    /** The themes, followed by the channels, which the preview displays in the same way. */
    this.themes = info.looks;
    this.tiling = info.tiling;
    this.animations = new Map(Object.entries(info.animations));
    this.facings = new Map(Object.entries(info.facings));
    this.blockHashes = blockHashes;
    /** It is empty until `load` has finished. */
    this.sprites = new Sprites([]);
    this.maps = scenes.filter(({ board }) => !board);
    this.boards = scenes.filter(({ board }) => board);
    /**
     * The atlas pages requested so far. Each theme has a sparse array, indexed by page.
     * @type {Map<Theme, HTMLImageElement[]>}
     */
    this.pageImages = new Map(this.themes.map((theme) => [theme, Array(theme.pages.length)]));
    /**
     * The values of the data files requested so far. A value is undefined until its file has
     * loaded.
     * @type {Map<ContentHash, any>}
     */
    this.dataFiles = new Map();
  }

  /**
   * Returns the URL of one of the build's files.
   * @param {string} file A path relative to the output folder.
   */
  urlOf(file) {
    return this.folder + file.split("/").map(encodeURIComponent).join("/");
  }

  /**
   * Returns the image element of an atlas page, and starts to load it on the first call.
   * @param {Theme} theme
   * @param {number} page
   */
  requestPage(theme, page) {
    const { file, sha256 } = theme.pages[page];
    const images = /** @type {HTMLImageElement[]} */ (this.pageImages.get(theme));
    images[page] ??= html("img", {
      onload: requestRepaint,
      onerror: () => this.onLoadError(new Error(`Can't load ${file}.`), this),
      // The hash keeps the browser from using a cached page from an earlier build.
      src: `${this.urlOf(file)}?${sha256}`,
    });
    return images[page];
  }

  /**
   * Returns the image of an atlas page, or undefined while it is loading. The preview is repainted
   * when the image arrives.
   * @param {Theme} theme
   * @param {number} page
   */
  pageIfLoaded(theme, page) {
    const image = this.requestPage(theme, page);
    return image.complete && image.naturalWidth > 0 ? image : undefined;
  }

  /**
   * Returns the value in a data file, or undefined while it is loading. The first call starts the
   * load, and the preview is repainted when it finishes.
   * @param {ContentHash} hash
   */
  dataIfLoaded(hash) {
    if (!this.dataFiles.has(hash)) {
      this.dataFiles.set(hash, undefined);
      loadDataScript(this.urlOf(`preview.files/${hash}.js`)).then(
        (value) => {
          this.dataFiles.set(hash, value);
          requestRepaint();
        },
        (error) => this.onLoadError(error, this),
      );
    }
    return this.dataFiles.get(hash);
  }

  /**
   * Loads the table of sprites, and prepares this build to replace the one on screen without flicker.
   * It reuses the files that have not changed, and waits for its own version of each atlas page that
   * was in use.
   * @param {Art | undefined} previous
   */
  async load(previous) {
    const drawings = [...this.maps, ...this.boards].map(({ drawing }) => drawing);
    const hashes = drawings.flatMap(({ chunks, silhouettes }) => [...chunks.contents, silhouettes]);
    for (const hash of [...hashes, ...this.blockHashes]) {
      const value = previous?.dataFiles.get(hash);
      if (value) this.dataFiles.set(hash, value);
    }

    const decoding = [];
    for (const [previousTheme, images] of previous?.pageImages ?? []) {
      const theme = this.themes.find(({ name }) => name === previousTheme.name);
      for (const [page, image] of images.entries()) {
        if (!image || !theme?.pages[page]) continue;
        const isSame =
          theme.pages[page].sha256 === previousTheme.pages[page].sha256 && image.naturalWidth > 0;
        if (isSame) this.pageImages.get(theme)?.splice(page, 1, image);
        else decoding.push(this.requestPage(theme, page).decode());
      }
    }

    const blocks = this.blockHashes.map(async (hash) => {
      const block =
        this.dataFiles.get(hash) ?? (await loadDataScript(this.urlOf(`preview.files/${hash}.js`)));
      this.dataFiles.set(hash, block);
      return block;
    });
    const [loaded] = await Promise.all([Promise.all(blocks), Promise.allSettled(decoding)]);
    this.sprites = new Sprites(loaded, previous?.sprites);
  }
}

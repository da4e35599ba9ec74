// One build's sprites, and its pages, which are loaded when they are first drawn.

const ROLES = /** @type {const} */ (["still", "frame", "mirror image", "tile"]);

class Sprites {
  /** @param {SpriteTable} table */
  constructor(table) {
    this.table = table;
    this.names = table.names;
    this.rowLength = table.numbers.length / table.names.length;
    /** @type {Map<string, Sprite | undefined>} */
    this.found = new Map();
    /** It is made when it is first needed. @type {Map<string, number> | undefined} */
    this.places = undefined;
  }

  /** @param {number} place */
  roleAt(place) {
    return ROLES[this.table.numbers[place * this.rowLength]];
  }

  /** @param {number} place @returns {Sprite} */
  at(place) {
    const { names, numbers, clips, globs } = this.table;
    let next = place * this.rowLength;
    const one = () => numbers[next++];
    const two = () => /** @type {Pair} */ ([one(), one()]);
    return {
      name: names[place],
      glob: globs[place] ?? names[place],
      clip: clips[place],
      role: ROLES[one()],
      page: one(),
      rect: [...two(), ...two()],
      rotated: one() === 1,
      isJudged: one() === 1,
      blocks: one(),
      size: two(),
      offset: two(),
      anchor: two(),
      footprint: two(),
    };
  }

  /** @param {string} name */
  named(name) {
    if (!this.found.has(name)) {
      this.places ??= new Map(this.names.map((name, place) => [name, place]));
      const place = this.places.get(name);
      this.found.set(name, place === undefined ? undefined : this.at(place));
    }
    return this.found.get(name);
  }

  /** The places of those whose names pass a test. @param {(name: string, place: number) => boolean} passes */
  where(passes) {
    return [...this.names.keys()].filter((place) => passes(this.names[place], place));
  }
}

class Art {
  /** @param {[Facts, SpriteTable, Scene[]]} data @param {string} folder Where its files are. */
  constructor([facts, sprites, scenes], folder) {
    this.folder = folder;
    this.grid = facts.grid;
    this.pages = facts.pages;
    this.looks = facts.looks;
    this.tiling = facts.tiling;
    this.animations = new Map(Object.entries(facts.animations));
    this.facings = new Map(Object.entries(facts.facings));
    this.sprites = new Sprites(sprites);
    this.maps = scenes.filter(({ board }) => !board);
    this.boards = scenes.filter(({ board }) => board);
    /** @type {Map<Look, HTMLImageElement[]>} */
    this.images = new Map(this.looks.map((look) => [look, []]));
    /** @type {Map<Content, any>} */
    this.values = new Map();
  }

  /** @param {string} file */
  urlOf(file) {
    return this.folder + file.split("/").map(encodeURIComponent).join("/");
  }

  /** @param {Look} look @param {number} page */
  request(look, page) {
    const { file, sha256 } = look.pages[page];
    const images = /** @type {HTMLImageElement[]} */ (this.images.get(look));
    const onerror = () => this.lose(new Error(`Can't load ${file}.`));
    return (images[page] ??= make("img", {
      onload: repaint,
      onerror,
      src: `${this.urlOf(file)}?${sha256}`,
    }));
  }

  /** A page, if it has loaded. All is painted again when it does. @param {Look} look @param {number} page */
  image(look, page) {
    const image = this.request(look, page);
    return image.complete && image.naturalWidth > 0 ? image : undefined;
  }

  /** As `image`, for the value of a file that is named by its content. @param {Content} content */
  value(content) {
    if (!this.values.has(content)) {
      this.values.set(content, undefined);
      loadValue(this.urlOf(`preview.files/${content}.js`)).then(
        (value) => this.values.set(content, value) && repaint(),
        (error) => this.lose(error),
      );
    }
    return this.values.get(content);
  }

  /** Loads what an earlier build had in use, so that nothing blinks. @param {Art} earlier */
  async takeOver(earlier) {
    const scenes = [...this.maps, ...this.boards];
    for (const content of scenes.flatMap(({ drawing }) => [
      ...drawing.chunks.contents,
      drawing.silhouettes,
    ])) {
      if (earlier.values.get(content)) this.values.set(content, earlier.values.get(content));
    }
    const loading = [...earlier.images].flatMap(([{ name }, images]) => {
      const look = this.looks.find((one) => one.name === name);
      return images.flatMap((_, page) =>
        look?.pages[page] ? [this.request(look, page).decode()] : [],
      );
    });
    await Promise.allSettled(loading);
  }

  /** @param {Error} error */
  lose(error) {
    if (this === shown.art) showStatus(error);
  }
}

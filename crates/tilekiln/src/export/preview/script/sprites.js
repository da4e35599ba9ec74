// Every animation and sprite, with its anchor and base.

const CARDS_AT_ONCE = 200;
const natural = new Intl.Collator("en", { numeric: true });
const gallery = { search: "", guides: true, tiles: false, limit: CARDS_AT_ONCE };
/** @param {Art} art */
function spritesView(art) {
  const results = make("section", {});
  const update = () => results.replaceChildren(...galleryResults(art, update));
  update();

  const search = make("input", {
    type: "search",
    placeholder: "Search by name",
    ariaLabel: "Search by name",
    value: gallery.search,
  });
  search.oninput = () => {
    Object.assign(gallery, { search: search.value, limit: CARDS_AT_ONCE });
    update();
  };
  const option = (/** @type {"guides" | "tiles"} */ key, /** @type {string} */ label) => {
    const box = make("input", { type: "checkbox", checked: gallery[key] });
    box.onchange = () => {
      gallery[key] = box.checked;
      update();
    };
    return make("label", {}, box, label);
  };
  const bar = make(
    "div",
    { className: "bar" },
    search,
    option("guides", "Anchors and bases"),
    option("tiles", "Terrain tiles"),
  );
  return [make("section", {}, bar, results)];
}

/** @param {Art} art @param {() => void} update */
function galleryResults(art, update) {
  const { sprites, animations, terrains } = art.manifest;
  const tiles = new Set(
    Object.values(terrains).flatMap(({ blob, dual }) => [...blob, ...dual].flat()),
  );
  [...tiles].forEach((tile) =>
    sprites[tile].animation?.frames.forEach((frame) => tiles.add(frame)),
  );
  const frames = new Set(Object.values(animations).flatMap((clip) => clip.frames));
  const stills = Object.keys(sprites).filter((name) => gallery.tiles || !tiles.has(name));
  stills.sort((a, b) => Number(frames.has(a)) - Number(frames.has(b)) || natural.compare(a, b));
  const words = gallery.search.normalize().toLowerCase().split(" ");
  const found = [
    ...Object.entries(animations).map(([name, clip]) => ({
      name,
      build: () => clipCard(art, name, clip),
    })),
    ...stills.map((name) => ({ name, build: () => spriteCard(art, name) })),
  ].filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));

  players = [];
  const cards = found.slice(0, gallery.limit).map(({ build }) => build());
  const onclick = () => {
    gallery.limit += CARDS_AT_ONCE;
    update();
  };
  const more = make("button", { onclick, hidden: cards.length === found.length }, "Show more");
  const count = remark(`Showing ${cards.length} of ${found.length}`);
  return [
    make("div", { className: "gallery" }, ...cards),
    make("div", { className: "bar" }, count, more),
  ];
}

/** A stage that can hold each of these sprites with its anchor on the origin. It shows the first.
 * @param {Art} art @param {string[]} names */
function spriteStage(art, names) {
  const { grid, sprites } = art.manifest;
  const first = sprites[names[0]];
  const bounds = around(names.flatMap((name) => cornersOf(canvasAt(sprites[name], [0, 0]))));
  const stage = new Stage(bounds, [128, 144]);
  stage.draw(chosenPages(art), [quadAt(first, [0, 0])]);
  if (gallery.guides) {
    const arm = Math.max(2, bounds[2] / 16);
    stage.outline("base", grid ? [floorOf(grid, [0, 0], first.footprint)] : []);
    // prettier-ignore
    stage.outline("anchor", [[[-arm, 0], [arm, 0]], [[0, -arm], [0, arm]]]);
  }
  return stage;
}

/** @param {Art} art @param {string} name */
function spriteCard(art, name) {
  const { size, anchor, block_height: height } = art.manifest.sprites[name];
  const detail = `${size.join("×")}, anchor ${anchor.join()}${height ? `, ${counted(height, "block")} tall` : ""}`;
  return card(name, detail, spriteStage(art, [name]));
}

/** @param {Art} art @param {string} name @param {Clip} clip */
function clipCard(art, name, clip) {
  const stage = spriteStage(art, clip.frames);
  let showing = clip.frames[0];
  players.push((now) => {
    if (frameAt(clip, now) !== showing) {
      showing = frameAt(clip, now);
      stage.draw(chosenPages(art), [quadAt(art.manifest.sprites[showing], [0, 0])]);
    }
  });
  return card(name, `${counted(clip.frames.length, "frame")}, ${lengthOf(clip)} ms`, stage);
}

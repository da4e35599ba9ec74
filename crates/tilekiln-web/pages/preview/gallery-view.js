// Every facing set, animation and sprite, as cards.

const CARDS_AT_ONCE = 48;
/** The room for a card's art when it is fitted, in CSS pixels. */
const CARD_ROOM = 150;
/** @type {[string, string][]} */
const GALLERY_KINDS = [
  ["art", "All art"],
  ["sets", "Facing sets"],
  ["clips", "Animations"],
  ["sprites", "Sprites and frames"],
  ["tiles", "Terrain tiles"],
];

const gallery = { kind: "art", hasGuides: true };

/** @param {Art} art */
function galleryView(art) {
  const results = keyed("gallery", box("scroll"));
  const count = make("output", { className: "dim" });
  const update = () => {
    const found = galleryItems(art);
    const cards = box("cards");
    const key = `cards:${gallery.kind}:${chosen.search}`;
    const more = growingList({ key, container: cards, first: CARDS_AT_ONCE }, found, (item) =>
      galleryCard(art, item),
    );
    // Scrolling near the end is as good as pressing the button.
    const nearEnd = new IntersectionObserver(
      (changes) => changes.at(-1)?.isIntersecting && more.click(),
      { root: results, rootMargin: "200px 100000px" },
    );
    nearEnd.observe(more);
    results.replaceChildren(cards, more);
    count.value = `${found.length.toLocaleString("en")} found`;
  };
  update();
  const search = spriteSearch(() => {
    update();
    results.scrollTo(0, 0);
  });
  const bar = box(
    "bar",
    search,
    menu("Show", GALLERY_KINDS, gallery.kind, (kind) => (gallery.kind = kind)),
    lookMenu(art),
    cardZoomMenu(),
    checkbox("Anchors and bases", gallery.hasGuides, (isOn) => (gallery.hasGuides = isOn)),
    count,
  );
  return [bar, results];
}

/** A sprite's place, or the view and the name of a set or an animation.
 * @typedef {number | ["set" | "animation", string]} GalleryItem */

/** "All art" leaves out what a set or an animation stands for, unless it is searched for.
 * @param {Art} art @returns {GalleryItem[]} */
function galleryItems({ sprites, facings, animations }) {
  const { kind } = gallery;
  const matches = matcher(chosen.search);
  const isBrief = kind === "art" && !chosen.search;
  const inSets = new Set(isBrief ? [...facings.values()].flatMap(Object.values) : []);
  /** @param {"set" | "animation"} view @param {Iterable<string>} names @returns {GalleryItem[]} */
  const items = (view, names) =>
    [...names].filter((name) => matches(name) && !inSets.has(name)).map((name) => [view, name]);
  const isWanted = (/** @type {string} */ name, /** @type {number} */ place) => {
    const role = sprites.roleAt(place);
    return (
      (role === "tile") === (kind === "tiles") &&
      (isBrief ? role !== "frame" && !inSets.has(name) : matches(name))
    );
  };
  return [
    ...(["art", "sets"].includes(kind) ? items("set", facings.keys()) : []),
    ...(["art", "clips"].includes(kind) ? items("animation", animations.keys()) : []),
    ...(["art", "sprites", "tiles"].includes(kind) ? sprites.where(isWanted) : []),
  ];
}

/** @param {Art} art @param {GalleryItem} item */
function galleryCard(art, item) {
  const options = { zoom: chosen.cardZoom, room: CARD_ROOM, hasGuides: gallery.hasGuides };
  const card = (/** @type {string} */ view, /** @type {Parameters<typeof cardParts>} */ ...parts) =>
    Object.assign(link(view, parts[0], ...cardParts(...parts)), { className: "card" });
  if (typeof item === "number") {
    const sprite = art.sprites.at(item);
    const height = sprite.blocks ? `, ${counted(sprite.blocks, "block")} tall` : "";
    return card(
      "sprite",
      sprite.name,
      `${sprite.size.join("×")}, anchor ${sprite.anchor.join(", ")}${height}`,
      thumbnail(art, [sprite], options),
    );
  }
  const [view, name] = item;
  const clips = clipsOf(art, view, name);
  const [[, clip]] = clips;
  const facts = [
    view === "set" && counted(clips.length, "facing"),
    clip.frames.length > 1 && clipFacts(clip),
  ];
  const choose = (/** @type {number} */ time) =>
    art.sprites.named(stillness.matches ? clip.frames[0] : playing(clip, time));
  return card(
    view,
    name,
    facts.filter(Boolean).join(", "),
    thumbnail(art, framesOf(art, [clip]), options, choose),
  );
}

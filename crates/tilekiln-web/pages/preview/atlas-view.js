// The atlas pages, and each sprite's place on them.

/** A sprite that is looked for is shown about this many CSS pixels wide, or at full size. */
const FOUND_SIDE = 160;
const MOST_NAMES_IN_TIP = 8;

/** `sought` is the sprite that the camera was last turned to. */
const pageChoices = { page: 0, sought: "" };

/** @param {Art} art @param {string} name That of a sprite to show. */
function pagesView(art, name) {
  if (art.pages.length === 0) return [remark("There is no art yet.")];
  const sprite = art.sprites.named(name);
  if (sprite && sprite.rect[2] > 0 && pageChoices.sought !== name) {
    pageChoices.page = sprite.page;
    const zoom = Math.min(
      Math.floor(FOUND_SIDE / Math.max(sprite.rect[2], sprite.rect[3])) || 1,
      4,
    );
    aimCamera(`page:${sprite.page}`, centreOf(sprite.rect), zoom);
  }
  pageChoices.sought = name;
  const page = Math.min(pageChoices.page, art.pages.length - 1);
  const viewport = new Viewport(pageSubject(art, page, sprite));

  const results = box("stack");
  const update = () => {
    const list = box("stack results");
    const found = chosen.search
      ? art.sprites.where(matcher(chosen.search)).map((place) => art.sprites.names[place])
      : [];
    const result = (/** @type {string} */ one) =>
      Object.assign(link("pages", one, one), { ariaCurrent: String(one === name) });
    const more = growingList(
      { key: `found:${chosen.search}`, container: list, first: 50 },
      found,
      result,
    );
    results.replaceChildren(
      remark(
        chosen.search
          ? `${counted(found.length, "sprite")} found`
          : "Search for a sprite, or click one.",
      ),
      list,
      more,
    );
  };
  update();

  const { size, sprites, occupied } = art.pages[page];
  /** @type {[string, string][]} */
  const files = chosenLook(art).pages.map(({ file }, at) => [String(at), file]);
  const bar = box(
    "bar",
    spriteSearch(update),
    menu("Page", files, String(page), (at) => (pageChoices.page = Number(at))),
    lookMenu(art),
    viewport.zoomControls(),
  );
  const facts = remark(
    `${size.join("×")} px, ${counted(sprites, "sprite")}, ${((100 * occupied) / (size[0] * size[1])).toFixed(1)}% occupied`,
  );
  return [
    bar,
    box(
      "split",
      viewport.element,
      sidePanel("pages", facts, ...(sprite ? placeOnPage(art, sprite) : []), results),
    ),
  ];
}

/** @param {Art} art @param {Sprite} sprite */
function placeOnPage(art, { name, page, rotated, rect: [x, y, width, height] }) {
  const place = `${width}×${height} px at ${x}, ${y} of ${chosenLook(art).pages[page].file}${rotated ? ", turned" : ""}`;
  return [
    make("h2", {}, name),
    remark(width > 0 ? place : "It is blank, and takes no room."),
    link("sprite", name, "Open the sprite"),
  ];
}

/** @param {Art} art @param {number} page @param {Sprite | undefined} sought @returns {Subject} */
function pageSubject(art, page, sought) {
  /** @type {Rect} */
  const bounds = [0, 0, ...art.pages[page].size];
  /** @type {Sprite[] | undefined} */
  let onPage;
  /** Duplicates share a place. @param {Pixel} pixel */
  const spritesAt = (pixel) => {
    onPage ??= art.sprites.names
      .map((_, place) => art.sprites.at(place))
      .filter((one) => one.page === page);
    return onPage.filter(({ rect }) => contains(rect, pixel));
  };
  /** @type {Sprite[]} */
  let pointed = [];
  return {
    key: `page:${page}`,
    label: "The page. The arrow keys pan, + and - zoom, and 0 fits",
    bounds,
    paint(context) {
      const image = art.image(chosenLook(art), page);
      context.fillStyle = "#565565";
      context.fillRect(...bounds);
      if (image) context.drawImage(image, 0, 0);
    },
    guide(context) {
      outline(
        context,
        "pointed",
        pointed.slice(0, 1).map(({ rect }) => cornersOf(rect)),
      );
      const marked = sought?.page === page ? [cornersOf(sought.rect)] : [];
      outline(context, "halo", marked);
      outline(context, "chosen", marked);
    },
    hover(pixel) {
      pointed = pixel ? spritesAt(pixel) : [];
      const more = pointed.length - MOST_NAMES_IN_TIP;
      return pointed
        .slice(0, MOST_NAMES_IN_TIP)
        .map(({ name }) => name)
        .concat(more > 0 ? [`and ${more} more`] : [])
        .join("\n");
    },
    click(pixel) {
      pageChoices.sought = spritesAt(pixel)[0]?.name ?? "";
      location.hash = addressOf("pages", pageChoices.sought);
    },
  };
}

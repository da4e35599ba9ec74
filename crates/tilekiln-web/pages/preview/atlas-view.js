// The Pages tab, which shows the atlas pages and where each sprite is packed on them.

import { dimText, div, html } from "../shared/elements.js";
import { clamp } from "../shared/geometry.js";
import { paginate } from "../shared/lists.js";
import { pluralize, searchMatcher } from "../shared/text.js";
import {
  menu,
  preferences,
  routeHash,
  selectedTheme,
  sidePanel,
  spriteSearchBox,
  themeMenu,
  viewLink,
} from "./controls.js";
import { drawOutlines } from "./drawing.js";
import { centreOf, contains, cornersOf } from "./geometry.js";
import { rerender } from "./updates.js";
import { Viewport, moveCamera } from "./viewport.js";

/** @import { Pixel, Rect } from "../shared/types.js" */
/** @import { Art } from "./art.js" */
/** @import { MenuOption, Sprite, ViewportContent } from "./types.js" */

/**
 * The camera zooms in on a selected sprite until it is about this many CSS pixels across. A larger
 * sprite is shown at 1×.
 */
const SELECTED_SPRITE_SIZE = 160;
const MAX_SELECTED_SPRITE_ZOOM = 4;
const MAX_NAMES_IN_TOOLTIP = 8;

/** The index of the atlas page that is shown. */
let selectedPage = 0;
/**
 * The sprite that the camera was last centred on, as `placeKey` gives it. It is kept so that a
 * re-render does not undo the user's panning, unless the sprite has moved.
 */
let centredSprite = "";

/** Makes the camera centre on the selected sprite again when this view is next opened. */
export function forgetCentredSprite() {
  centredSprite = "";
}

/**
 * Creates the view of one atlas page, with a toolbar and a side panel for searching.
 * @param {Art} art
 * @param {string} name The name of the sprite to select, or "" for none.
 */
export function atlasView(art, name) {
  if (art.pages.length === 0) return [dimText("There is no art yet.")];
  const sprite = art.sprites.named(name);
  if (sprite && sprite.rect[2] > 0 && centredSprite !== placeKey(sprite)) centreOnSprite(sprite);
  centredSprite = placeKey(sprite);
  // A new build may have fewer pages than the one in which the page was selected.
  const page = Math.min(selectedPage, art.pages.length - 1);
  const viewport = new Viewport(atlasPageContent(art, page, sprite));

  const results = div("stack", ...searchResults(art, name));
  /** @type {MenuOption[]} */
  const pageOptions = selectedTheme(art).pages.map(({ file }, index) => [String(index), file]);
  const toolbar = div(
    "bar",
    spriteSearchBox(() => results.replaceChildren(...searchResults(art, name))),
    menu("Page", pageOptions, String(page), (index) => (selectedPage = Number(index))),
    themeMenu(art),
    viewport.zoomControls(),
  );

  const { size, sprites, occupied } = art.pages[page];
  const percent = ((100 * occupied) / (size[0] * size[1])).toFixed(1);
  const summary = dimText(
    `${size.join("×")} px, ${pluralize(sprites, "sprite")}, ${percent}% occupied`,
  );
  const panel = sidePanel(
    "pages",
    summary,
    ...(sprite ? spriteLocation(art, sprite) : []),
    results,
  );
  return [toolbar, div("split", viewport.element, panel)];
}

/** @param {Sprite | undefined} sprite */
function placeKey(sprite) {
  return sprite ? `${sprite.page} ${sprite.rect} ${sprite.name}` : "";
}

/**
 * Switches to the sprite's atlas page, and points the camera at the sprite.
 * @param {Sprite} sprite
 */
function centreOnSprite({ page, rect }) {
  selectedPage = page;
  const zoom = Math.floor(SELECTED_SPRITE_SIZE / Math.max(rect[2], rect[3]));
  moveCamera(`page:${page}`, centreOf(rect), clamp(zoom, 1, MAX_SELECTED_SPRITE_ZOOM));
}

/**
 * Creates a list of links to the sprites that match the search, with their count above it.
 * @param {Art} art
 * @param {string} selectedName
 */
function searchResults({ sprites }, selectedName) {
  const { search } = preferences;
  const names = search ? sprites.names.filter(searchMatcher(search)) : [];
  const list = div("stack results");
  const options = { key: `found:${search}`, container: list, initialCount: 50 };
  const moreButton = paginate(options, names, (name) => {
    const link = viewLink("pages", name, name);
    link.ariaCurrent = String(name === selectedName);
    // A link to the address that is open does nothing by itself.
    if (name === selectedName) {
      link.onclick = () => {
        forgetCentredSprite();
        rerender();
      };
    }
    return link;
  });
  const heading = search
    ? `${pluralize(names.length, "sprite")} found`
    : "Search for a sprite, or click one.";
  return [dimText(heading), list, moreButton];
}

/**
 * Creates the side panel's text about where a sprite is in the atlas.
 * @param {Art} art
 * @param {Sprite} sprite
 */
function spriteLocation(art, { name, page, rotated, rect: [x, y, width, height] }) {
  const { file } = selectedTheme(art).pages[page];
  const text = `${width}×${height} px at ${x}, ${y} of ${file}${rotated ? ", turned" : ""}`;
  return [
    html("h2", {}, name),
    dimText(width > 0 ? text : "It is blank, and takes no room."),
    viewLink("sprite", name, "Open the sprite"),
  ];
}

/**
 * Returns the viewport content for an atlas page. Hovering names the sprites under the pointer, and
 * clicking selects one.
 * @param {Art} art
 * @param {number} page
 * @param {Sprite | undefined} selected
 * @returns {ViewportContent}
 */
function atlasPageContent(art, page, selected) {
  /** @type {Rect} */
  const bounds = [0, 0, ...art.pages[page].size];
  /**
   * The sprites on this page. They are decoded on first use, as there may be very many.
   * @type {Sprite[] | undefined}
   */
  let spritesOnPage;
  /** @type {Sprite[]} */
  let hovered = [];

  /**
   * Returns the sprites at a pixel. There may be several, because identical sprites share one
   * rectangle.
   * @param {Pixel} pixel
   */
  function spritesAt(pixel) {
    spritesOnPage ??= art.sprites.names
      .map((_, index) => art.sprites.at(index))
      .filter((sprite) => sprite.page === page);
    return spritesOnPage.filter(({ rect }) => contains(rect, pixel));
  }

  return {
    key: `page:${page}`,
    label: "The page. The arrow keys pan, + and - zoom, and 0 fits",
    bounds,
    paint(context) {
      const image = art.pageIfLoaded(selectedTheme(art), page);
      context.fillStyle = "#565565";
      context.fillRect(...bounds);
      if (image) context.drawImage(image, 0, 0);
    },
    paintGuides(context) {
      if (hovered.length > 0) drawOutlines(context, "hovered", [cornersOf(hovered[0].rect)]);
      if (selected?.page === page) {
        drawOutlines(context, "halo", [cornersOf(selected.rect)]);
        drawOutlines(context, "selected", [cornersOf(selected.rect)]);
      }
    },
    onHover(pixel) {
      hovered = pixel ? spritesAt(pixel) : [];
      const lines = hovered.slice(0, MAX_NAMES_IN_TOOLTIP).map(({ name }) => name);
      if (hovered.length > lines.length) lines.push(`and ${hovered.length - lines.length} more`);
      return lines.join("\n");
    },
    onClick(pixel) {
      // The clicked sprite is already in view, so count it as centred to keep the camera still.
      const [sprite] = spritesAt(pixel);
      centredSprite = placeKey(sprite);
      location.hash = routeHash("pages", sprite?.name);
    },
  };
}

// The Sprites tab: a searchable gallery with a card for each facing set, animation and sprite.

import { dimText, div, html } from "../shared/elements.js";
import { paginate } from "../shared/lists.js";
import { pluralize, searchMatcher } from "../shared/text.js";
import { withKey } from "../shared/ui-state.js";
import { clipSprites, describeClip, playClip, reducedMotion, titledClips } from "./animation.js";
import {
  cardZoomMenu,
  checkbox,
  menu,
  preferences,
  spriteSearchBox,
  themeMenu,
  viewLink,
} from "./controls.js";
import { thumbnail } from "./thumbnail.js";

/** @import { Art } from "./art.js" */
/** @import { MenuOption } from "./types.js" */

const CARDS_PER_PAGE = 48;
/** The largest width and height of a card's thumbnail when the zoom is "Fit", in CSS pixels. */
const THUMBNAIL_SIZE = 150;
/** @type {MenuOption[]} */
const CATEGORIES = [
  ["art", "All art"],
  ["sets", "Facing sets"],
  ["clips", "Animations"],
  ["sprites", "Sprites and frames"],
  ["tiles", "Terrain tiles"],
];

/** The selected value of the menu of `CATEGORIES`. */
let category = "art";

/**
 * The subject of one card: either a sprite's index, or a facing set or an animation with its name.
 * @typedef {number | { kind: "set" | "animation", name: string }} GalleryItem
 */

/**
 * Creates the gallery's toolbar and its scrolling list of cards.
 * @param {Art} art
 * @param {(item: GalleryItem, card: HTMLElement) => HTMLElement} wrapCard Adds controls to a card.
 */
export function galleryView(art, wrapCard = (_, card) => card) {
  const results = withKey("gallery", div("scroll"));
  const count = html("output", { className: "dim" });
  function updateResults() {
    const items = galleryItems(art);
    const cards = div("cards");
    const key = `cards:${category}:${preferences.search}`;
    const options = { key, container: cards, initialCount: CARDS_PER_PAGE };
    const moreButton = paginate(options, items, (item) => wrapCard(item, galleryCard(art, item)));
    // Load more cards when the button is about to scroll into view. The huge horizontal margin
    // makes that work however far the list is scrolled sideways.
    const observer = new IntersectionObserver(
      (changes) => {
        if (changes.at(-1)?.isIntersecting) moreButton.click();
      },
      { root: results, rootMargin: "200px 100000px" },
    );
    observer.observe(moreButton);
    results.replaceChildren(cards, moreButton);
    count.value = `${items.length.toLocaleString("en")} found`;
  }
  updateResults();

  const search = spriteSearchBox(() => {
    updateResults();
    results.scrollTo(0, 0);
  });
  const toolbar = div(
    "bar",
    search,
    menu("Show", CATEGORIES, category, (value) => (category = value)),
    themeMenu(art),
    keepingPlace(cardZoomMenu()),
    checkbox("Anchors and bases", preferences.showGuides, (checked) => {
      preferences.showGuides = checked;
    }),
    count,
  );
  return [toolbar, results];
}

/**
 * Makes a control that resizes the cards keep the first card that is in view at the top.
 * @param {HTMLElement} control
 */
function keepingPlace(control) {
  const cards = () => [...document.querySelectorAll(".scroll > .cards > *")];
  let first = 0;
  function notePlace() {
    const top = document.querySelector(".scroll")?.getBoundingClientRect().top ?? 0;
    first = cards().findIndex((card) => card.getBoundingClientRect().bottom > top);
  }
  // These run before and after the control's own handler, which re-renders the view.
  control.addEventListener("change", notePlace, { capture: true });
  control.addEventListener("change", () => cards()[first]?.scrollIntoView({ inline: "nearest" }));
  return control;
}

/**
 * Returns the items in the selected category that match the search. To avoid repetition, "All art"
 * without a search leaves out the frames of animations and the members of facing sets.
 * @param {Art} art
 * @returns {GalleryItem[]}
 */
export function galleryItems({ sprites, facings, animations }) {
  const matchesSearch = searchMatcher(preferences.search);
  const hidesMembers = category === "art" && !preferences.search;
  const hiddenNames = new Set(hidesMembers ? [...facings.values()].flatMap(Object.values) : []);
  /** @type {(name: string) => boolean} */
  const isListed = (name) => matchesSearch(name) && !hiddenNames.has(name);

  /** @type {GalleryItem[]} */
  const items = [];
  if (category === "art" || category === "sets") {
    for (const name of facings.keys()) {
      if (isListed(name)) items.push({ kind: "set", name });
    }
  }
  if (category === "art" || category === "clips") {
    for (const name of animations.keys()) {
      if (isListed(name)) items.push({ kind: "animation", name });
    }
  }
  if (category === "sets" || category === "clips") return items;

  const spriteIndices = sprites.findIndices((name, index) => {
    const role = sprites.roleAt(index);
    if (category === "tiles") return role === "tile" && isListed(name);
    if (role === "tile" || (role === "frame" && hidesMembers)) return false;
    return isListed(name);
  });
  return items.concat(spriteIndices);
}

/**
 * Creates the card for an item, with a thumbnail and a line of details.
 * @param {Art} art
 * @param {GalleryItem} item
 */
function galleryCard(art, item) {
  const { cardZoom: zoom, showGuides } = preferences;
  const options = { zoom, fitSize: THUMBNAIL_SIZE, showGuides };
  if (typeof item === "number") {
    const sprite = art.sprites.at(item);
    let details = `${sprite.size.join("×")}, anchor ${sprite.anchor.join(", ")}`;
    if (sprite.blocks) details += `, ${pluralize(sprite.blocks, "block")} tall`;
    return linkCard("sprite", sprite.name, details, thumbnail(art, [sprite], options));
  }

  const clips = titledClips(art, item.kind, item.name);
  // The card of a facing set shows only its first direction.
  const { clip } = clips[0];
  const details = [];
  if (item.kind === "set") details.push(pluralize(clips.length, "facing"));
  if (clip.frames.length > 1) details.push(describeClip(clip));
  const picture = thumbnail(art, clipSprites(art, [clip]), options, (time) =>
    art.sprites.named(reducedMotion.matches ? clip.frames[0] : playClip(clip, time)),
  );
  return linkCard(item.kind, item.name, details.join(", "), picture);
}

/**
 * Creates a card that opens the named item in another view when it is clicked.
 * @param {string} view
 * @param {string} name
 * @param {string} details
 * @param {Node} picture
 */
function linkCard(view, name, details, picture) {
  const caption = div("caption", html("p", {}, name), dimText(details));
  const card = viewLink(view, name, div("well", picture), caption);
  card.className = "card";
  return card;
}

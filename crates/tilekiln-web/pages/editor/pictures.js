// Lets the user choose an image file, and shows it whole. The Grid tab and the Sheets tab draw over it.

import { dimText, div, html, searchBox } from "../shared/elements.js";
import { boundingRect, clamp, expandRect } from "../shared/geometry.js";
import { paginate } from "../shared/lists.js";
import { pluralize, searchMatcher } from "../shared/text.js";
import { withKey } from "../shared/ui-state.js";
import { viewLink } from "../preview/controls.js";
import { rounded } from "../preview/geometry.js";
import { requestRepaint } from "../preview/updates.js";
import { query } from "./connection.js";

/** @import { Pair, Pixel, Rect } from "../shared/types.js" */
/** @import { ViewportContent } from "../preview/types.js" */
/** @import { Picture } from "./types.js" */

let search = "";

/** The image that was shown last, which is kept so that a re-render need not decode it again. */
const image = html("img", { onload: requestRepaint });
let imageUrl = "";

/**
 * Creates the list of image files, and loads the chosen one.
 * @param {string} view The view that a link in the list opens.
 * @param {string} chosen The path of the chosen file, or "" for the first.
 * @returns {{ list: HTMLElement, file: string, picture?: Picture, placeholder: HTMLElement }} The
 *   placeholder says why there is no picture.
 */
export function choosePicture(view, chosen) {
  const { value: files = [], error: listError } = query("files", "files");
  const file = chosen || files[0] || "";
  const results = withKey("files", div("stack results"));

  function showResults() {
    /** @type {string[]} */
    const found = files.filter(searchMatcher(search));
    const links = div("stack results");
    const more = paginate(
      { key: `files:${search}`, container: links, initialCount: 100 },
      found,
      (path) => Object.assign(viewLink(view, path, path), { ariaCurrent: String(path === file) }),
    );
    results.replaceChildren(dimText(pluralize(found.length, "file")), links, more);
  }
  showResults();
  const box = searchBox("Search files", search, (text) => {
    search = text;
    showResults();
  });

  const { value: picture, error = listError } = file ? query("picture", { picture: file }) : {};
  const placeholder = div(
    "viewport empty",
    dimText(error ?? (file ? "Loading…" : "There are no pictures in the art folder.")),
  );
  return { list: div("files", box, results), file, picture, placeholder };
}

/**
 * Returns the viewport content that shows a picture.
 * @param {string} file
 * @param {Picture} picture
 * @param {string} label
 * @returns {ViewportContent}
 */
export function pictureContent(file, { size, url }, label) {
  if (imageUrl !== url) image.src = imageUrl = url;
  return {
    key: `file:${file}`,
    label,
    bounds: expandRect([0, 0, ...size], 4),
    paint(context) {
      context.fillStyle = "#565565";
      context.fillRect(0, 0, ...size);
      if (image.complete && image.naturalWidth > 0) context.drawImage(image, 0, 0);
    },
  };
}

/**
 * Returns the rectangle of whole pixels between the two ends of a drag, within a picture. Returns
 * undefined if it is empty, as after a click.
 * @param {Pixel} from
 * @param {Pixel} to
 * @param {Pair} size The picture's size.
 * @returns {Rect | undefined}
 */
export function draggedRect(from, to, [width, height]) {
  /** @type {(point: Pixel) => Pixel} */
  const within = ([x, y]) => rounded([clamp(x, 0, width), clamp(y, 0, height)]);
  const rect = boundingRect([within(from), within(to)]);
  return rect[2] > 0 && rect[3] > 0 ? rect : undefined;
}

// Geometry, and the loading of a build's pages.

/** @param {BuildData} data @returns {Promise<Art>} */
async function loadArt(data) {
  const themes = Object.entries(data.manifest.themes);
  themes.sort(([a], [b]) => Number(b === "default") - Number(a === "default"));
  const images = new Map();
  for (const [name, theme] of themes) {
    images.set(
      name,
      await Promise.all(theme.pages.map((page) => loadPage(page.file, page.sha256))),
    );
  }
  return { ...data, images };
}

/** @param {string} file @param {string} version @returns {Promise<HTMLImageElement>} */
function loadPage(file, version) {
  return new Promise((resolve, reject) => {
    const image = make("img", {
      onload: () => resolve(image),
      onerror: () => reject(new Error(file)),
    });
    image.src = `${encodeURI(file)}?${version}`;
  });
}

/** @param {Art} art */
function chosenPages(art) {
  return art.images.get(chosen.theme) ?? [];
}

/** @param {Sprite} sprite @param {Pixel} anchor @returns {Quad} */
function quadAt(sprite, [x, y]) {
  const { page, rect, rotated, offset, anchor } = sprite;
  return [page, rect, rotated, [x + offset[0] - anchor[0], y + offset[1] - anchor[1]]];
}

/** The centre of a cell. Fractions give the points between.
 * @param {Grid} grid @param {Cell} cell @returns {Pixel} */
function toScreen({ shape, tile: [width, height] }, [x, y]) {
  return shape === "isometric"
    ? [((x - y) * width) / 2, ((x + y) * height) / 2]
    : [x * width, y * height];
}

/** The cell under a point, if it is on a map of this size.
 * @param {Grid} grid @param {Pair} size @param {Pixel} pixel @returns {Cell | undefined} */
function pick({ shape, tile }, size, pixel) {
  const [across, down] = [pixel[0] / tile[0], pixel[1] / tile[1]];
  const [x, y] = (shape === "isometric" ? [down + across, down - across] : [across, down]).map(
    Math.round,
  );
  return x >= 0 && y >= 0 && x < size[0] && y < size[1] ? [x, y] : undefined;
}

/** The corners of the floor that is centred on `cell`.
 * @param {Grid} grid @param {Cell} cell @param {Pair} footprint */
function floorOf(grid, [x, y], footprint = [1, 1]) {
  const [east, south] = [footprint[0] / 2, footprint[1] / 2];
  return [
    toScreen(grid, [x - east, y - south]),
    toScreen(grid, [x + east, y - south]),
    toScreen(grid, [x + east, y + south]),
    toScreen(grid, [x - east, y + south]),
  ];
}

/** @param {Rect} rect @returns {Pixel[]} */
function cornersOf([x, y, width, height]) {
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

/** The rectangle around these points. @param {Pixel[]} points @returns {Rect} */
function around(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

/** A sprite's canvas, with its anchor on this point.
 * @param {Sprite} sprite @param {Pixel} anchor @returns {Rect} */
function canvasAt({ anchor, size }, [x, y]) {
  return [x - anchor[0], y - anchor[1], ...size];
}

// Points, rectangles and cells.

/** @param {Pair} a @param {Pair} b @returns {Pair} */
function plus(a, b) {
  return [a[0] + b[0], a[1] + b[1]];
}

/** @param {Pair} a @param {Pair} b @returns {Pair} */
function minus(a, b) {
  return [a[0] - b[0], a[1] - b[1]];
}

/** @param {Pair} pair @param {number} factor @returns {Pair} */
function times([x, y], factor) {
  return [x * factor, y * factor];
}

/** @param {Pair} pair @returns {Pair} */
function rounded([x, y]) {
  return [Math.floor(x + 0.5), Math.floor(y + 0.5)];
}

/** @param {Pair} a @param {Pair} b */
function isSame(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/** How many of each of two steps lead to a point. @param {[Pair, Pair]} steps @param {Pair} point @returns {Pair} */
function inSteps([[ax, ay], [bx, by]], [x, y]) {
  return times([x * by - y * bx, y * ax - x * ay], 1 / (ax * by - ay * bx));
}

/** The centre of a cell. Fractions give the points between. @param {Grid} grid @param {Cell} cell */
function toScreen({ steps }, [x, y]) {
  return plus(times(steps[0], x), times(steps[1], y));
}

/** The cell whose floor is under a point. @param {Grid} grid @param {Pixel} pixel */
function toCell({ steps }, pixel) {
  return rounded(inSteps(steps, pixel));
}

/** The corners of the floor that is centred on `cell`. @param {Grid} grid @param {Cell} cell @param {Pair} footprint */
function floorOf(grid, cell, footprint = [1, 1]) {
  const corners = cornersOf([...minus(cell, times(footprint, 0.5)), ...footprint]);
  return corners.map((corner) => toScreen(grid, corner));
}

/** The lines between the cells of a block. @param {Grid} grid @param {Cell} first @param {Pair} size */
function latticeOf(grid, first, [width, height]) {
  const at = (/** @type {Pair} */ step) => toScreen(grid, plus(minus(first, [0.5, 0.5]), step));
  return [
    ...Array.from({ length: width + 1 }, (_, x) => [at([x, 0]), at([x, height])]),
    ...Array.from({ length: height + 1 }, (_, y) => [at([0, y]), at([width, y])]),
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

/** @param {Rect} rect @returns {Pixel} */
function centreOf([x, y, width, height]) {
  return [x + width / 2, y + height / 2];
}

/** @param {Rect} rect @param {Pair} point */
function contains([left, top, width, height], [x, y]) {
  return x >= left && y >= top && x < left + width && y < top + height;
}

/** @param {Rect} a @param {Rect} b */
function overlap(a, b) {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

/** A sprite's trimmed pixels, with its anchor on this point. @param {Sprite} sprite @param {Pixel} at @returns {Rect} */
function inkOf({ rect: [, , width, height], rotated, offset, anchor }, at = [0, 0]) {
  const [x, y] = [at[0] + offset[0] - anchor[0], at[1] + offset[1] - anchor[1]];
  return rotated ? [x, y, height, width] : [x, y, width, height];
}

/** The two strokes that mark an anchor. @param {Pixel} at @param {number} arm @returns {Pixel[][]} */
function crossAt(at, arm) {
  return [
    [plus(at, [-arm, 0]), plus(at, [arm, 0])],
    [plus(at, [0, -arm]), plus(at, [0, arm])],
  ];
}

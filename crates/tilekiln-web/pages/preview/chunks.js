// Drawing a map or a board from its chunks, and finding what is seen at a point.

/** Chunks that are smaller on the screen are drawn from pictures of this many pixels a side, or fewer. */
const MINIATURE_SIDE = 384;
/** A frame stops making those after this many milliseconds. */
const MINIATURE_MS = 12;

class SceneDrawing {
  /** @param {Art} art @param {Scene} scene @param {Look} look @param {(layer: number) => boolean} isShown */
  constructor(art, scene, look, isShown) {
    this.art = art;
    this.look = look;
    this.isShown = isShown;
    this.silhouettes = scene.drawing.silhouettes;
    const { bounds, side, contents } = scene.drawing.chunks;
    const columns = Math.ceil(bounds[2] / side);
    /** @type {{ content: Content, rect: Rect, miniature?: HTMLCanvasElement }[]} */
    this.squares = contents.map((content, place) => ({
      content,
      rect: [
        bounds[0] + (place % columns) * side,
        bounds[1] + Math.floor(place / columns) * side,
        side,
        side,
      ],
    }));
    this.side = side;
    /** Each silhouette, once they have loaded. @type {Map<string, number[]> | undefined} */
    this.runs = undefined;
  }

  /** @param {CanvasRenderingContext2D} context @param {Rect} view */
  paint(context, view) {
    const { a: scale } = context.getTransform();
    const start = performance.now();
    const inView = this.squares.filter(({ rect }) => overlap(rect, view));
    const side = 2 ** Math.ceil(Math.log2(Math.max(this.side * scale, 8)));
    for (const square of inView) {
      const chunk = this.art.value(square.content);
      if (!chunk) continue;
      // Squares meet on whole device pixels, or a line would show between them.
      const onPixels = around(
        cornersOf(square.rect).map((corner) => times(rounded(times(corner, scale)), 1 / scale)),
      );
      if (this.side * scale > MINIATURE_SIDE || inView.length === 1) {
        context.save();
        context.clip(new Path2D(pathOf([cornersOf(onPixels)])));
        this.paintChunk(context, chunk, view, (stamp) =>
          tileFrame(this.art, stamp.sprite, start, stamp.animation),
        );
        context.restore();
        continue;
      }
      if ((square.miniature?.width ?? 0) < side) {
        if (performance.now() - start > MINIATURE_MS) repaint();
        else square.miniature = this.miniatureOf(chunk, square.rect, side);
      }
      if (square.miniature) context.drawImage(square.miniature, ...onPixels);
    }
  }

  /** None while a page is loading. @param {Chunk} chunk @param {Rect} rect @param {number} side */
  miniatureOf(chunk, rect, side) {
    const context = contextOf(make("canvas", { width: side, height: side }));
    context.scale(side / rect[2], side / rect[3]);
    context.translate(-rect[0], -rect[1]);
    const isWhole = this.paintChunk(context, chunk, rect, ({ sprite }) =>
      this.art.sprites.named(sprite),
    );
    return isWhole ? context.canvas : undefined;
  }

  /** Tells whether all its pages had loaded.
   * @param {CanvasRenderingContext2D} context @param {Chunk} chunk @param {Rect} view
   * @param {(stamp: Chunk["stamps"][0]) => Sprite | undefined} spriteOf */
  paintChunk(context, { stamps, placed }, view, spriteOf) {
    const sprites = stamps.map((stamp) =>
      this.isShown(stamp.layer) ? spriteOf(stamp) : undefined,
    );
    let isWhole = true;
    for (const [stamp, x, y] of placed) {
      const [sprite, { style }] = [sprites[stamp], stamps[stamp]];
      if (sprite && (style || overlap(inkOf(sprite, [x, y]), view))) {
        isWhole = drawSprite(context, this.art, this.look, sprite, [x, y], style) && isWhole;
      }
    }
    return isWhole;
  }

  /** The frontmost sprite that is opaque at a point, with its layer and its cell. @param {Pixel} pixel */
  pick(pixel) {
    const square = this.squares.find(({ rect }) => contains(rect, pixel));
    /** @type {Chunk | undefined} */
    const chunk = square && this.art.value(square.content);
    /** @type {[name: string, runs: number[]][] | undefined} */
    const silhouettes = this.art.value(this.silhouettes);
    if (!chunk || !silhouettes) return undefined;
    const runs = (this.runs ??= new Map(silhouettes));
    for (const [stamp, x, y, ...cell] of chunk.placed.toReversed()) {
      const { sprite: name, style, layer } = chunk.stamps[stamp];
      const sprite = this.art.sprites.named(name);
      const fromAnchor = style ? inSteps(style.axes, minus(pixel, [x, y])) : minus(pixel, [x, y]);
      if (
        sprite &&
        this.isShown(layer) &&
        isOpaqueAt(inkOf(sprite), runs.get(name) ?? [], fromAnchor)
      ) {
        return { sprite, layer, cell };
      }
    }
    return undefined;
  }
}

/** @param {Rect} ink @param {number[]} runs Of clear and opaque pixels by turns, row after row. @param {Pixel} pixel */
function isOpaqueAt(ink, runs, pixel) {
  if (!contains(ink, pixel)) return false;
  let before = Math.floor(pixel[1] - ink[1]) * ink[2] + Math.floor(pixel[0] - ink[0]);
  return runs.findIndex((length) => (before -= length) < 0) % 2 === 1;
}

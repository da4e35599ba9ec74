// Which frame shows when, and small pictures of sprites that may move.

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const alarm = { at: Infinity, timer: 0 };

/** When each frame starts, and then when the last ends. @param {Clip} clip */
function startsOf({ ms }) {
  let time = 0;
  return [0, ...ms.map((length) => (time += length))];
}

/** The place of the frame that shows this long after a clip's start, and how much longer it does.
 * @param {Clip} clip @param {number} time */
function frameAt(clip, time) {
  const starts = startsOf(clip);
  const within = clip.loop ? time % starts[clip.ms.length] : time;
  const next = starts.findIndex((start) => start > within);
  return next < 0
    ? { frame: clip.ms.length - 1, left: Infinity }
    : { frame: next - 1, left: starts[next] - within };
}

/** The sprite that a clip shows now. All is painted again when that changes.
 * @param {Clip} clip @param {number} time */
function playing(clip, time) {
  const { frame, left } = frameAt(clip, time);
  if (performance.now() + left < alarm.at) {
    clearTimeout(alarm.timer);
    alarm.at = performance.now() + left;
    alarm.timer = setTimeout(() => {
      alarm.at = Infinity;
      repaint();
    }, left);
  }
  return clip.frames[frame];
}

/** What a tile shows at a time. @param {Art} art @param {string} name @param {number} time
 * @param {Clip | null} own A map's animation for it. */
function tileFrame(art, name, time, own = null) {
  const clip = own ?? art.sprites.named(name)?.clip;
  return art.sprites.named(clip && !stillness.matches ? playing(clip, time) : name);
}

/**
 * A picture that can hold each of some sprites, with their anchors on one point. It has pixels only while it is in view.
 * @param {Art} art @param {Sprite[]} sprites
 * @param {{ zoom: number, room: number, hasGuides: boolean }} options A zoom of 0 fits it in the room.
 * @param {(time: number) => Sprite | undefined} choose It is given the time since the picture came into view.
 */
function thumbnail(art, sprites, { zoom, room, hasGuides }, choose = () => sprites[0]) {
  const base = art.grid && hasGuides ? floorOf(art.grid, [0, 0], sprites[0].footprint) : [];
  const boxes = sprites.filter(({ rect }) => rect[2] > 0).map((sprite) => inkOf(sprite));
  const bounds = around(
    [...new Set(boxes)]
      .flatMap(cornersOf)
      .concat(base, cornersOf([0, 0, 1, 1]))
      .map(rounded),
  );
  const fit = Math.min(room / bounds[2], room / bounds[3], 4);
  const scale = zoom || (fit >= 2 ? Math.floor(fit) : fit);

  const canvas = make("canvas", { width: 0, height: 0 });
  const guide = (/** @type {string} */ kind, /** @type {Pixel[][]} */ lines) =>
    shape("path", { class: kind, d: pathOf(lines) });
  const guides = hasGuides
    ? [guide("base", base.length > 0 ? [base] : []), guide("anchor", crossAt([0, 0], 4 / scale))]
    : [];
  const element = box("thumbnail", canvas, shape("svg", { viewBox: bounds.join(" ") }, ...guides));
  Object.assign(element.style, {
    width: `${bounds[2] * scale}px`,
    height: `${bounds[3] * scale}px`,
  });

  /** @type {Sprite | undefined} */
  let drawn;
  const paint = (/** @type {number} */ time) => {
    const sprite = choose(time);
    if (!sprite || sprite === drawn) return;
    const density = Math.min(scale * devicePixelRatio, 1);
    Object.assign(canvas, {
      width: Math.ceil(bounds[2] * density),
      height: Math.ceil(bounds[3] * density),
    });
    const context = contextOf(canvas);
    context.imageSmoothingQuality = "high";
    context.setTransform(density, 0, 0, density, -bounds[0] * density, -bounds[1] * density);
    drawn = drawSprite(context, art, chosenLook(art), sprite, [0, 0]) ? sprite : undefined;
  };
  new IntersectionObserver((changes) => {
    const start = performance.now();
    if (changes.at(-1)?.isIntersecting) {
      painters.set(element, () => paint(performance.now() - start));
      repaint();
    } else {
      painters.delete(element);
      [canvas.width, drawn] = [0, undefined];
    }
  }).observe(element);
  return element;
}

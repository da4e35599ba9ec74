// What moves: animations, and the tiles of terrains that have frames.

/** One for each thing that moves on the page; it is given the time. @type {((now: number) => void)[]} */
let players = [];

/** @param {number} now */
function playAnimations(now) {
  players.forEach((play) => play(now));
  requestAnimationFrame(playAnimations);
}

/** @param {Clip} clip */
function lengthOf({ ms }) {
  return ms.reduce((sum, time) => sum + time, 0);
}

/** @param {Clip} clip @param {number} now */
function frameAt(clip, now) {
  let left = now % lengthOf(clip);
  return clip.frames.find((_, index) => (left -= clip.ms[index]) < 0) ?? clip.frames[0];
}

/** Keeps a stage's tiles moving. It gives a function that says which sprites to show, and where.
 * @param {Stage} stage @param {HTMLImageElement[]} pages @param {Named<Sprite>} sprites */
function tilePlayer(stage, pages, sprites) {
  /** @type {[string, Pixel][]} */
  let placed = [];
  /** @type {Clip[]} */
  let clips = [];
  let time = 0;
  const draw = () => {
    const quads = placed.map(([name, anchor]) => {
      const { animation } = sprites[name];
      return quadAt(sprites[animation ? frameAt(animation, time) : name], anchor);
    });
    stage.draw(pages, quads);
  };
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  players.push((now) => {
    if (!stillness.matches && clips.some((clip) => frameAt(clip, now) !== frameAt(clip, time))) {
      time = now;
      draw();
    }
  });
  return (/** @type {[string, Pixel][]} */ tiles) => {
    placed = tiles;
    clips = [...new Set(tiles.flatMap(([name]) => sprites[name].animation ?? []))];
    draw();
  };
}

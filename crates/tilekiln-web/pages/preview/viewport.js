// A window onto art of any size, which pans and zooms. Only what is in view is drawn.

const ZOOM_RANGE = { least: 1 / 512, most: 64, mostFitted: 8 };
/** CSS pixels left around art that is fitted. */
const FIT_MARGIN = 12;

/** @type {Map<string, Camera>} */
const cameras = new Map();
/** Those of the current view. @type {Viewport[]} */
const viewports = [];

function repaintGuides() {
  viewports.forEach((viewport) => viewport.paintGuides());
}

/** @param {string} key @param {Pixel} centre @param {number} [zoom] */
function aimCamera(key, centre, zoom) {
  const camera = cameras.get(key) ?? { centre, zoom: 1, fits: false };
  cameras.set(key, Object.assign(camera, { centre, zoom: zoom ?? camera.zoom, fits: false }));
  repaint();
}

class Viewport {
  /** @param {Subject} subject @param {string} title */
  constructor(subject, title = "") {
    this.subject = subject;
    /** @type {Camera} */
    this.camera = cameras.get(subject.key) ?? {
      centre: centreOf(subject.bounds),
      zoom: 1,
      fits: undefined,
    };
    cameras.set(subject.key, this.camera);
    /** Where each pointer that is down last was. @type {Map<number, Pair>} */
    this.pointers = new Map();
    this.art = make("canvas", { className: "art" });
    this.guides = make("canvas", { className: "guides" });
    this.readout = make("output", { className: "dim" });
    const className = subject.drag ? "viewport has-tool" : "viewport";
    const properties = { className, tabIndex: 0, role: "application", ariaLabel: subject.label };
    this.element = keyed(
      `viewport:${title}`,
      make("div", properties, this.art, this.guides, make("span", {}, title)),
    );
    followPointers(this);
    followKeys(this);
    viewports.push(this);
    painters.set(this.element, () => this.paint());
    new ResizeObserver(() => this.element.isConnected && this.paint()).observe(this.element);
  }

  /** Device pixels for each of the art's. Large pixels are kept even. */
  get scale() {
    const scale = this.camera.zoom * devicePixelRatio;
    return scale >= 2 ? Math.round(scale) : scale;
  }

  /** The part of the art that is in view. Its corner is on a whole device pixel. @returns {Rect} */
  get view() {
    const { scale } = this;
    /** @type {Pair} */
    const size = [this.art.width, this.art.height];
    const corner = rounded(minus(times(this.camera.centre, scale), times(size, 0.5)));
    return [...times(corner, 1 / scale), ...times(size, 1 / scale)];
  }

  /** @param {Pair} point In the window's CSS pixels. */
  pixelAt(point) {
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y] = this.view;
    return plus([x, y], times(minus(point, [left, top]), devicePixelRatio / this.scale));
  }

  /** @param {Pair} distance In CSS pixels. */
  pan(distance) {
    const [x, y] = plus(this.camera.centre, times(distance, devicePixelRatio / this.scale));
    // The art can't be lost from view.
    const [left, top, width, height] = this.subject.bounds;
    aimCamera(this.subject.key, [
      Math.min(Math.max(x, left), left + width),
      Math.min(Math.max(y, top), top + height),
    ]);
  }

  /** @param {number} factor @param {Pair} [point] It stays where it is in the window. */
  zoomBy(factor, point) {
    const { camera } = this;
    const before = point && this.pixelAt(point);
    camera.zoom = Math.min(Math.max(camera.zoom * factor, ZOOM_RANGE.least), ZOOM_RANGE.most);
    aimCamera(
      this.subject.key,
      before ? plus(camera.centre, minus(before, this.pixelAt(point))) : camera.centre,
    );
  }

  fit() {
    this.camera.fits = true;
    repaint();
  }

  zoomControls() {
    const zoomButton = (
      /** @type {string} */ ariaLabel,
      /** @type {string} */ sign,
      /** @type {number} */ factor,
    ) =>
      Object.assign(
        button(ariaLabel, () => this.zoomBy(factor), sign),
        { ariaLabel },
      );
    const buttons = [
      zoomButton("Zoom out", "−", 1 / 2),
      zoomButton("Zoom in", "+", 2),
      button("Fit", () => this.fit(), "Fit"),
    ];
    return box("bar", box("group", ...buttons), this.readout);
  }

  paint() {
    const { clientWidth, clientHeight } = this.element;
    const [width, height] = rounded(times([clientWidth, clientHeight], devicePixelRatio));
    if (width === 0 || height === 0) return;
    for (const canvas of [this.art, this.guides]) {
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
    }
    if (this.camera.fits !== false) this.fitIn([clientWidth, clientHeight]);
    this.readout.value = zoomText(this.scale / devicePixelRatio);
    this.subject.paint(this.cleared(this.art), this.view);
    this.paintGuides();
  }

  paintGuides() {
    this.subject.guide?.(this.cleared(this.guides), this.view);
  }

  /** @param {Pair} size */
  fitIn(size) {
    const { bounds, leastFirstZoom = 0 } = this.subject;
    const [across, down] = [0, 1].map(
      (axis) => Math.max(size[axis] - 2 * FIT_MARGIN, 1) / bounds[2 + axis],
    );
    const scale = Math.min(across, down, ZOOM_RANGE.mostFitted) * devicePixelRatio;
    const zoom = (scale >= 2 ? Math.floor(scale) : scale) / devicePixelRatio;
    const fits = this.camera.fits ?? zoom >= leastFirstZoom;
    Object.assign(this.camera, {
      fits,
      centre: centreOf(bounds),
      zoom: fits ? zoom : leastFirstZoom,
    });
  }

  /** @param {HTMLCanvasElement} canvas */
  cleared(canvas) {
    const [context, { scale }, [x, y]] = [contextOf(canvas), this, this.view];
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.setTransform(scale, 0, 0, scale, ...rounded(times([x, y], -scale)));
    context.imageSmoothingEnabled = scale < 1;
    return context;
  }
}

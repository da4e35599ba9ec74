// The atlas pages, and how full they are.

/** @param {Art} art */
function pagesView(art) {
  const { pages, sprites, themes } = art.manifest;
  const cards = pages.map(({ size }, index) => {
    const here = Object.entries(sprites).filter(([, sprite]) => sprite.page === index);
    // Duplicates share a rectangle, which counts once.
    const areas = new Map(here.map(([, { rect }]) => [rect.join(), rect[2] * rect[3]]));
    const occupancy =
      [...areas.values()].reduce((sum, area) => sum + area, 0) / (size[0] * size[1]);

    const stage = new Stage([0, 0, ...size], [innerWidth - 72, Math.max(innerHeight - 170, 512)]);
    stage.element.classList.add("checked");
    stage.draw(chosenPages(art), [[index, stage.bounds, false, [0, 0]]]);
    stage.element.onpointermove = stage.element.onpointerleave = (event) => {
      const [x, y] = stage.pixelUnder(event);
      const under = here.filter(
        ([
          ,
          {
            rect: [left, top, width, height],
          },
        ]) => x >= left && y >= top && x < left + width && y < top + height,
      );
      stage.outline(
        "pointed",
        under.slice(0, 1).map(([, sprite]) => cornersOf(sprite.rect)),
      );
      const names = under.slice(0, 8).map(([name]) => name);
      showTip(
        [...names, ...(under.length > 8 ? [`and ${under.length - 8} more`] : [])].join("\n"),
        event,
      );
    };
    const detail = `${size.join("×")} px, ${counted(here.length, "sprite")}, ${(100 * occupancy).toFixed(1)}% occupied`;
    return card(themes[chosen.theme].pages[index].file, detail, stage);
  });
  return [
    cards.length > 0
      ? make("div", { className: "cards" }, ...cards)
      : remark("There is no art yet."),
  ];
}

// Each map's picture, as the build drew it.

/** @param {Art} art */
function mapsView(art) {
  const maps = Object.entries(art.maps);
  if (maps.length === 0) return [remark("There are no maps. Add a [[maps]] section to see them.")];
  return maps.map(([name, file]) => {
    const image = make("img", { alt: name, loading: "lazy", className: "stage" });
    image.onload = () => (image.style.width = `${image.naturalWidth * (chosen.zoom || 2)}px`);
    image.src = `${encodeURI(`${chosen.theme}/${file}`)}?${shown.build}`;
    const caption = make("figcaption", {}, name);
    return make(
      "section",
      {},
      make("figure", {}, make("div", { className: "well" }, image), caption),
    );
  });
}

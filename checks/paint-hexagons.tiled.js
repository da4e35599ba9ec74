// A script for `tiled --evaluate`, which hexagons.test.js runs. It paints a hexagonal map with the
// terrain brush, one stroke at a time, and saves it. A stroke is a cell and one of its four sloping
// sides, or `null` for its top corner.
/* global tiled, TileLayer */

const [file, strokes] = tiled.scriptArguments;
const map = tiled.mapFormat("tmx").read(file);
const layer = new TileLayer("ground");
[layer.width, layer.height] = [map.width, map.height];
map.addLayer(layer);

for (const [x, y, edge] of JSON.parse(strokes)) {
  const brush = layer.wangEdit(map.tilesets[0].wangSets[0]);
  brush.correctionsEnabled = true;
  if (edge === null) brush.setCorner(x, y, 1);
  else brush.setEdge(x, y, edge, 1);
  brush.apply();
}
tiled.mapFormat("tmx").write(map, file);

# Paints the cells in cells.json with Godot's terrain brush, and writes each one's place on the screen
# and the number of its tile to seen.json, for hexagons.test.js to check.
extends SceneTree


func _init() -> void:
	var layer := TileMapLayer.new()
	layer.tile_set = load("res://out/default/godot/tileset.tres")
	var cells: Array[Vector2i] = []
	for pair in JSON.parse_string(FileAccess.get_file_as_string("res://cells.json")):
		cells.append(Vector2i(pair[0], pair[1]))
	layer.set_cells_terrain_connect(cells, 0, 0)
	var seen := []
	for cell in cells:
		var place := layer.map_to_local(cell) - layer.map_to_local(Vector2i.ZERO)
		var tile := layer.get_cell_atlas_coords(cell)
		seen.append({"place": [place.x, place.y], "tile": 16 * tile.y + tile.x})
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	layer.free()
	quit()

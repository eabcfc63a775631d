extends "res://bench/soldiers/fight.gd"
## A fight on rolling ground, with nothing else to hide behind.

var noise := FastNoiseLite.new()


func _ready() -> void:
	super()
	for trooper in teams[0] + teams[1]:
		trooper.position.y = height_at(trooper.position.x, trooper.position.z) + 0.2


func height_at(x: float, z: float) -> float:
	return noise.get_noise_2d(x, z) * 5.0


func _level(level_seed: int) -> NavigationRegion3D:
	noise.seed = level_seed
	noise.frequency = 0.035
	noise.fractal_octaves = 2
	var ground := HeightMapShape3D.new()
	ground.map_width = 65
	ground.map_depth = 49
	ground.map_data = range(65 * 49).map(func(index): return height_at(index % 65 - 32, floori(index / 65.0) - 24))
	var region := super(level_seed)
	for block in region.get_children().slice(1):
		block.free()
	region.get_child(0).position = Vector3.ZERO
	region.get_child(0).get_child(0).shape = ground
	return region

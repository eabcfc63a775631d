@tool
extends Node3D
## A fire in a bowl. Guards see farther into its light, since its `WitsSightZone` is smaller than the level's dark one.

const Shapes := preload("res://common/shapes.gd")

## Meters.
const LIT_RADIUS := 4.0
const HEIGHT := 2.0
const ENERGY := 4.0

var _light := OmniLight3D.new()
var _flame: Node3D
var _time := 0.0


func _ready() -> void:
	var zone := WitsSightZone.new()
	zone.shape = WitsSightZone.SHAPE_ROUND
	zone.size = Vector3.ONE * LIT_RADIUS * 2.0
	zone.light = 1.0
	zone.position.y = 1.0
	add_child(zone)
	Shapes.add(self, Shapes.drum(0.3, 0.08, 0.4), Shapes.paint(Color("2a2430")), Vector3.UP * (HEIGHT - 0.3))
	_flame = Shapes.add(
		self, Shapes.drum(0.0, 0.24, 0.65), Shapes.paint(Color("ffb347"), 1.0), Vector3.UP * (HEIGHT + 0.2)
	)
	_light.position = Vector3(0, HEIGHT, 0.7)
	_light.light_color = Color("ff9d3d")
	_light.light_energy = ENERGY
	_light.omni_range = LIT_RADIUS * 1.6
	_light.omni_attenuation = 0.7
	add_child(_light)
	set_physics_process(not Engine.is_editor_hint())


func _physics_process(delta: float) -> void:
	_time += delta
	var flicker := 1.0 + 0.08 * sin(_time * 11.0 + position.x) * sin(_time * 7.0 + position.z)
	_light.light_energy = ENERGY * flicker
	_flame.scale.y = flicker * flicker

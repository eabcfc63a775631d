extends "res://runner/case.gd"
## Builders for the tests of the senses. Eyes and targets are all one meter up, and eyes look along −Z.

const HEIGHT := Vector3(0, 1, 0)
## Long enough for a turn and the usual reaction time.
const NOTICE := 0.5
## Long enough for a turn.
const TURN := 0.15


## A sensor on a capsule of its own.
func add_sensor(properties := {}, at := Vector3.ZERO) -> PerceptionSensor:
	return add_part(add_body(at), PerceptionSensor.new(), properties)


## A capsule with a `WitsTarget` named "Target".
func add_target(at: Vector3, properties := {}) -> CharacterBody3D:
	var body := add_body(at)
	add_part(body, WitsTarget.new(), properties).name = "Target"
	return body


func add_body(at: Vector3) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	add_shape(body, CapsuleShape3D.new(), HEIGHT)
	body.position = at
	add_child(body)
	return body


func add_part(parent: Node, part: Node3D, properties := {}) -> Node3D:
	part.position = HEIGHT
	for property in properties:
		part.set(property, properties[property])
	parent.add_child(part)
	return part


func add_shape(body: Node3D, shape: Shape3D, at := Vector3.ZERO) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position = at
	body.add_child(collider)


## A box that stands on the ground.
func add_wall(at: Vector3, size := Vector3(6, 3, 0.5), parent: Node = self) -> StaticBody3D:
	var wall := StaticBody3D.new()
	var box := BoxShape3D.new()
	box.size = size
	add_shape(wall, box, Vector3.UP * size.y / 2)
	wall.position = at
	parent.add_child(wall)
	return wall


## The point on the ground that is `distance` from the origin, and `degrees` to the left of ahead.
func ahead(distance: float, degrees := 0.0) -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, deg_to_rad(degrees)) * distance


## A null that comes from Wits is typed, and arrays tell that from a plain one.
func target_of(sensor: Node):
	var target: Node = sensor.get_target()
	return target if target else null


## An array that gets the arguments of each emission.
func log_of(emitted: Signal) -> Array:
	var emissions := []
	emitted.connect(func(...arguments): emissions.append(arguments))
	return emissions


## Whether a new sensor sees a new target. Both are gone afterwards.
func sees(at: Vector3, sensor_properties := {}, target_properties := {}, wait := NOTICE) -> bool:
	var sensor := add_sensor(sensor_properties)
	var target := add_target(at, target_properties)
	await seconds(wait)
	var seen := sensor.can_see(target)
	sensor.get_parent().free()
	target.free()
	return seen

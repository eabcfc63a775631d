extends RefCounted
## One thing that is wrong with a level, for one kind of agent.

const _Goal := preload("goal.gd")

const UNREACHABLE := "unreachable"
const NARROW := "narrow"
const LOW := "low"
const STUCK := "stuck"
const FALLS := "falls"
const NO_MESH := "no_mesh"
const NO_FLOOR := "no_floor"

var kind: String
## In meters.
var position: Vector3
## What is wrong, and how to mend it.
var message: String
## The path of the waypoint, place or collider that it is about, or empty. The game may have freed that since.
var node: String
## The goals that cannot be reached because of it.
var cuts_off: Array[_Goal] = []
## The paths of the bodies that it troubles. If there are none, it is all of that kind.
var agents: Array[String] = []
## Where the ground goes on behind it, if it is a doorway.
var behind := PackedVector3Array()


func _init(of_kind: String, at: Vector3, text: String, about := "") -> void:
	kind = of_kind
	position = at
	message = text
	node = about

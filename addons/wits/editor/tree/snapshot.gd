@tool
extends RefCounted
## What some resources hold at one moment. Undo puts one back, so no edit needs an inverse of its own.

const _Parts := preload("../parts.gd")
const _Snapshot := preload("snapshot.gd")

var states: Dictionary[Resource, Dictionary] = {}
## Makes [method restore] do nothing. The history redoes each step as it takes it, when that is done already.
var is_in_place := false


static func of(resources: Array[Resource]) -> _Snapshot:
	var snapshot := _Snapshot.new()
	var read := _Parts.states_of(resources)
	for index in resources.size():
		snapshot.states[resources[index]] = read[index]
	return snapshot


func restore() -> void:
	if not is_in_place:
		for resource in states:
			_Parts.assign(resource, states[resource])

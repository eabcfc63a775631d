@tool
extends RefCounted
## What some resources hold at one moment. Undo puts one back, so no edit needs an inverse of its own.

const _Parts := preload("../parts.gd")
const _Snapshot := preload("snapshot.gd")

var states: Dictionary[Resource, Dictionary] = {}


static func of(resources: Array[Resource]) -> _Snapshot:
	var snapshot := _Snapshot.new()
	for resource in resources:
		if not snapshot.states.has(resource):
			snapshot.states[resource] = _Parts.copy_of(_Parts.state_of(resource))
	return snapshot


## Only the resources that [param other] lacks, or has in another state.
func without(other: _Snapshot) -> _Snapshot:
	var rest := _Snapshot.new()
	for resource in states:
		if states[resource] != other.states.get(resource, {}):
			rest.states[resource] = states[resource]
	return rest


func restore() -> void:
	for resource in states:
		_Parts.assign(resource, states[resource])

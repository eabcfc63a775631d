extends Node
## Carries the messages of all the replicators of one connection.
##
## The engine logs an error for a call to a node that a peer does not have, even if it had it when the call was sent.
## This node stays, so it can drop such a message, and tell the sender to stop.

const _NAME := "WitsRelay"
const GONE := &"_forget_sender"

## By their addresses.
var _receivers: Dictionary[int, Callable] = {}


## The one under the root of [param node]'s multiplayer, which is made if there is none.
static func of(node: Node, script: GDScript) -> Node:
	var api := node.multiplayer as SceneMultiplayer
	var root := node.get_node(api.root_path) if api and api.root_path else node.get_tree().root
	if not root.has_node(_NAME):
		var relay: Node = script.new()
		relay.name = _NAME
		root.add_child(relay, false, INTERNAL_MODE_BACK)
	return root.get_node(_NAME)


## Gives [param node] the address that it has on every peer. [param receiver] takes the sender, a message and its
## arguments.
func add(node: Node, receiver: Callable) -> int:
	var address := str(get_parent().get_path_to(node)).md5_buffer().decode_s64(0)
	_receivers[address] = receiver
	return address


func remove(address: int) -> void:
	_receivers.erase(address)


func send(peer: int, address: int, message: StringName, arguments: Array, is_reliable := true) -> void:
	(_deliver if is_reliable else _deliver_or_lose).rpc_id(peer, address, message, arguments)


@rpc("any_peer", "reliable")
func _deliver(address: int, message: StringName, arguments: Array) -> void:
	var sender := multiplayer.get_remote_sender_id()
	if address in _receivers:
		_receivers[address].call(sender, message, arguments)
	elif message != GONE and sender in multiplayer.get_peers():
		send(sender, address, GONE, [])


@rpc("any_peer", "unreliable_ordered")
func _deliver_or_lose(address: int, message: StringName, arguments: Array) -> void:
	_deliver(address, message, arguments)

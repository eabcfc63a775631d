@icon("../icons/squads.svg")
class_name WitsReplicator
extends Node
## Shows an agent on the peers that have no authority over it.
##
## Put it beside an [AIBrain], under the same body. On the other peers that brain then has the same state and
## target, and emits the same state, attack, jump and bark signals, and the body follows smoothly. A
## [WitsAnimator] there shows the same clips, and turns the head alike.

const _MotionBuffer := preload("motion_buffer.gd")
const _Relay := preload("relay.gd")

const _SERVER := 1
const _SECONDS_BETWEEN_REQUESTS := 1.0
## The signals that are passed on, with how many arguments each has.
const _SIGNALS: Dictionary[StringName, int] = {
	&"attack_started": 3, &"attacked": 3, &"attack_cancelled": 2, &"barked": 1, &"jumped": 2, &"landed": 0
}
## Those whose first argument is the target, which is sent as its path.
const _ATTACK_SIGNALS: Array[StringName] = [&"attack_started", &"attacked", &"attack_cancelled"]
## The methods that another peer may call, with how many arguments each has.
const _MESSAGES: Dictionary[StringName, int] = {
	&"_listen": 0,
	&"_assign": 3,
	&"_receive_mind": 3,
	&"_receive_windup": 1,
	&"_receive_jump": 1,
	&"_receive_signal": 2,
	&"_receive_pose": 4,
	_Relay.GONE: 0,
}

## How many times a second the body's pose is sent.
@export_range(1.0, 60.0, 0.1, "suffix:Hz") var send_rate := 15.0:
	set(value):
		send_rate = value if _accepts("send_rate", value, 0.1, 1000.0) else send_rate
## How far behind the authority the body is shown. Keep it above the time between two poses.
@export_range(0.0, 1.0, 0.01, "suffix:s") var delay := 0.1:
	set(value):
		delay = value if _accepts("delay", value, 0.0, 10.0) else delay
## When poses stop coming, the body goes on at its last velocity for this long.
@export_range(0.0, 1.0, 0.01, "suffix:s") var prediction := 0.25:
	set(value):
		prediction = value if _accepts("prediction", value, 0.0, 10.0) else prediction

var _brain: AIBrain
var _relay: _Relay
var _address := 0
## The peer whose message is being handled.
var _sender := 0
## The peers that have this node too, and have asked to be told. A synchronizer may hide it from some.
var _listeners: Array[int] = []
var _hidden_from: Array[int] = []
## The peer that this one last saw as the authority, and whether that has answered.
var _authority := 0
var _is_caught_up := false
## The instance id of the [MultiplayerPeer] while that is connected, and whether a hand-over has come through it.
var _connection := 0
var _was_handed_over := false
var _due_in := 0.0
var _clock := 0.0
var _poses := _MotionBuffer.new()
var _sent_mind := []
var _sent_at := 0.0
var _sent_origin: Variant
## The windup under way: its target's path, its name, and when it ends on this clock.
var _windup := []
## The jump under way: from where, and to where.
var _jump := []


func _ready() -> void:
	for sibling in get_parent().get_children():
		_brain = sibling if sibling is AIBrain else _brain
	if not _brain:
		push_error("Wits: %s: there is no brain to replicate. Put this node beside an AIBrain." % get_path())
		set_physics_process(false)
		return
	for signal_name in _SIGNALS:
		_brain.connect(signal_name, _on_brain_signal.bind(signal_name))
	_brain.state_changed.connect(_send_mind.unbind(2))


func _exit_tree() -> void:
	if is_instance_valid(_relay):
		_relay.remove(_address)
	_relay = null
	_is_caught_up = false


func _physics_process(delta: float) -> void:
	_clock += delta
	_due_in -= delta
	_follow_connection()
	if not _connection:
		return
	if not is_instance_valid(_relay):
		_relay = _Relay.of(self, _Relay)
		_address = _relay.add(self, _receive)
	if _authority and _authority != _brain.get_multiplayer_authority() and _is_authority():
		# The game has moved authority here itself, so the tree starts afresh.
		_end_jump()
	_follow_authority()
	if _is_authority():
		if _due_in <= 0.0:
			_due_in = maxf(0.0, _due_in + 1.0 / send_rate)
			_follow_visibility()
			_send_mind()
			_send_pose()
	else:
		_show_pose(delta)
		if not _is_caught_up and _due_in <= 0.0 and _authority in multiplayer.get_peers():
			_due_in = _SECONDS_BETWEEN_REQUESTS
			_send([_authority], &"_listen", [])


## Gives the body, with all its nodes, to another peer, where the brain goes on from its present thought. Call it on the
## authority. When that peer leaves, the server takes over.
func hand_over(peer: int) -> void:
	if not _is_authority() or peer not in _listeners:
		var why := "peer %d does not have this agent yet. Call it later" % peer
		if not _is_authority():
			why = "this peer is not the authority. Call it there"
		elif peer not in multiplayer.get_peers():
			why = "no other peer has the id %d. Choose from multiplayer.get_peers()" % peer
		push_error("Wits: %s: cannot hand over, because %s." % [get_path(), why])
		return
	_send_mind()
	var state: Dictionary = _brain.save_state()
	var pose: Variant = get_parent().get(&"global_transform")
	for listener in _listeners + _hidden_from:
		_send([listener], &"_assign", [peer, state if listener == peer else {}, pose])
	# The attack goes on there, so its abort here is no news.
	_brain.set_block_signals(true)
	_set_authority(peer)
	_brain.set_block_signals(false)


func _accepts(property: String, value: float, least: float, most: float) -> bool:
	if value >= least and value <= most:
		return true
	var subject := str(get_path()) if is_inside_tree() else "WitsReplicator"
	push_error("Wits: %s: %s cannot be %s. Give it a number from %s to %s." % [subject, property, value, least, most])
	return false


func _send(peers: Array, message: StringName, arguments: Array) -> void:
	for peer: int in peers if is_instance_valid(_relay) else []:
		_relay.send(peer, _address, message, arguments, message != &"_receive_pose")


## Each message judges its sender itself, since one may have been under way when authority moved.
func _receive(sender: int, message: StringName, arguments: Array) -> void:
	if _MESSAGES.get(message, -1) == arguments.size():
		_sender = sender
		callv(message, arguments)


## Whether the body's synchronizers, if it has any, show it to [param peer].
func _is_visible_to(peer: int) -> bool:
	var all := get_parent().find_children("*", "MultiplayerSynchronizer", false, false)
	var shows := func(it: MultiplayerSynchronizer) -> bool: return it.public_visibility or it.get_visibility_for(peer)
	return all.is_empty() or all.any(shows)


func _follow_visibility() -> void:
	for peer: int in _listeners + _hidden_from:
		if _is_visible_to(peer) != (peer in _listeners):
			_admit(peer)


## Brings a peer up to date, or keeps it waiting while it must not see the body.
func _admit(peer: int) -> void:
	_forget(peer)
	(_listeners if _is_visible_to(peer) else _hidden_from).append(peer)
	if peer in _listeners:
		_send([peer], &"_receive_mind", [_brain.get_state(), _path_to(_brain.get_target()), _brain.call(&"_get_cues")])
	var is_winding := peer in _listeners and not _windup.is_empty()
	_send([peer], &"_receive_windup", [[_windup[0], _windup[1], maxf(0.0, _windup[2] - _clock)] if is_winding else []])
	_send([peer], &"_receive_jump", [_jump if peer in _listeners else []])


func _forget(peer: int) -> void:
	_listeners.erase(peer)
	_hidden_from.erase(peer)


func _is_connected() -> bool:
	var peer := multiplayer.multiplayer_peer
	return peer and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _is_authority() -> bool:
	return _brain and is_inside_tree() and _is_connected() and _brain.is_multiplayer_authority()


func _is_from_authority() -> bool:
	return _brain and _sender == _brain.get_multiplayer_authority()


func _set_authority(peer: int) -> void:
	_was_handed_over = peer != _SERVER
	get_parent().set_multiplayer_authority(peer)
	_follow_authority()


## Peers' ids mean nothing on the next connection, so all that was known of them goes with this one.
func _follow_connection() -> void:
	var connection := multiplayer.multiplayer_peer.get_instance_id() if _is_connected() else 0
	if _connection and connection != _connection:
		_drop_windup()
		_drop_jump()
		_listeners.clear()
		_hidden_from.clear()
		_authority = 0
		if _was_handed_over:
			_was_handed_over = false
			get_parent().set_multiplayer_authority(_SERVER)
	_connection = connection


## Notices that authority has moved, also when the game moved it itself.
func _follow_authority() -> void:
	if not multiplayer.peer_disconnected.is_connected(_on_peer_disconnected):
		multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	if _authority != _brain.get_multiplayer_authority() or _is_authority() == _brain.call(&"_is_mirror"):
		var target := _brain.get_target()
		_authority = _brain.get_multiplayer_authority()
		_brain.call(&"_follow_authority")
		_brain.call(&"_mirror", _brain.get_state(), target)
		_is_caught_up = false
		_due_in = 0.0
		_sent_origin = null
		_poses.clear()


func _on_peer_disconnected(peer: int) -> void:
	_forget(peer)
	if peer == _authority and peer != _SERVER and is_inside_tree():
		_drop_windup()
		_drop_jump()
		_set_authority(_SERVER)


## Keeps the promise that every windup ends, when its authority has gone.
func _drop_windup() -> void:
	if _windup and _brain.call(&"_is_mirror"):
		_brain.attack_cancelled.emit(_node_at(_windup[0]), _windup[1])


## The same for a jump.
func _drop_jump() -> void:
	if _brain.call(&"_is_mirror"):
		_end_jump()


func _end_jump() -> void:
	if _jump:
		_brain.landed.emit()


func _on_brain_signal(...arguments: Array) -> void:
	var signal_name: StringName = arguments.pop_back()
	if signal_name in _ATTACK_SIGNALS:
		arguments[0] = _path_to(arguments[0])
		_windup = [arguments[0], arguments[1], _clock + arguments[2]] if signal_name == &"attack_started" else []
	elif signal_name in [&"jumped", &"landed"]:
		_jump = arguments
	if _is_authority():
		_send_mind()
		_send(_listeners, &"_receive_signal", [signal_name, arguments])


func _send_mind() -> void:
	if _is_authority():
		var mind := [_brain.get_state(), _path_to(_brain.get_target()), _brain.call(&"_get_cues")]
		if mind != _sent_mind:
			_sent_mind = mind
			_send(_listeners, &"_receive_mind", mind)


func _send_pose() -> void:
	var pose: Variant = get_parent().get(&"global_transform")
	if pose != null:
		var velocity: Variant = get_parent().get(&"linear_velocity" if _is_rigid() else &"velocity")
		if typeof(velocity) != typeof(pose.origin):
			velocity = pose.origin * 0.0 if _sent_origin == null else (pose.origin - _sent_origin) / (_clock - _sent_at)
		_sent_origin = pose.origin
		_sent_at = _clock
		var bearing := [
			_brain.get_facing(), _brain.get_look_point(), _brain.call(&"_is_attending"), _brain.is_grounded()
		]
		_send(_listeners, &"_receive_pose", [_clock, pose, velocity, bearing])


func _show_pose(delta: float) -> void:
	var pose := _poses.advance(delta, delay, prediction)
	if pose:
		get_parent().set(&"global_transform", pose[0])
		get_parent().set(&"linear_velocity" if _is_rigid() else &"velocity", pose[1])
		_brain.callv(&"_mirror_motion", [pose[1]] + pose[2])
		if _is_rigid():
			# The physics engine moves it here too, and would spin it ever further from each pose.
			get_parent().angular_velocity *= 0.0


## A frozen body is placed like any node, and has no velocity of its own.
func _is_rigid() -> bool:
	var body := get_parent()
	# By name, since an export template may have no 3D.
	return body != null and (body.is_class("RigidBody3D") or body is RigidBody2D) and not body.get(&"freeze")


func _path_to(node: Node) -> NodePath:
	return get_path_to(node) if node and node.is_inside_tree() and is_inside_tree() else NodePath()


func _node_at(path: NodePath) -> Node:
	return get_node_or_null(path) if not path.is_empty() else null


func _listen() -> void:
	if _is_authority():
		_admit(_sender)
	elif _brain and multiplayer.is_server():
		_send([_sender], &"_assign", [_brain.get_multiplayer_authority(), {}, null])


func _forget_sender() -> void:
	_forget(_sender)
	_is_caught_up = _is_caught_up and _sender != _authority


func _assign(peer: int, state: Dictionary, pose: Variant) -> void:
	if _is_from_authority():
		_set_authority(peer)
		if state and _is_authority():
			if pose != null:
				get_parent().set(&"global_transform", pose)
			_brain.load_state(state)


func _receive_mind(state: StringName, target: NodePath, cues: PackedByteArray) -> void:
	if _is_from_authority():
		_follow_authority()
		var from := _brain.get_state()
		_is_caught_up = true
		_brain.call(&"_mirror", state, _node_at(target))
		_brain.call(&"_mirror_cues", cues)
		if state != from:
			_brain.state_changed.emit(from, state)


func _receive_windup(windup: Array) -> void:
	if _is_from_authority() and windup.is_empty():
		_drop_windup()
	elif _is_from_authority() and _windup.is_empty() and windup.size() == 3:
		_brain.attack_started.emit(_node_at(windup[0]), windup[1], windup[2])


func _receive_jump(jump: Array) -> void:
	if _is_from_authority() and jump.is_empty():
		_drop_jump()
	elif _is_from_authority() and _jump.is_empty() and jump.size() == 2:
		_brain.jumped.emit(jump[0], jump[1])


func _receive_signal(signal_name: StringName, arguments: Array) -> void:
	if _is_from_authority() and _SIGNALS.get(signal_name, -1) == arguments.size():
		if signal_name in _ATTACK_SIGNALS:
			arguments[0] = _node_at(arguments[0])
		_brain.emit_signal.callv([signal_name] + arguments)


func _receive_pose(time: float, pose: Variant, velocity: Variant, bearing: Array) -> void:
	var is_pose: bool = typeof(pose) == typeof(get_parent().get(&"global_transform")) and pose.is_finite()
	if _is_from_authority() and is_pose and bearing.size() == 4:
		_poses.add(time, pose, velocity, bearing)

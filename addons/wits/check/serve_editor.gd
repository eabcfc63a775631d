extends SceneTree
## The headless game that checks a level or tries queries for the editor. [code]editor/level/level_process.gd[/code]
## starts it, and the two pass dictionaries over a local socket. It quits when that closes.

const _ErrorLog := preload("error_log.gd")
const _LevelCheck := preload("level_check.gd")
const _QueryTrial := preload("query_trial.gd")
const _Stage := preload("stage.gd")

## Between looks for a message.
const REST_MSEC := 4

var _peer := StreamPeerTCP.new()
## The editor's unsaved resources, which stay in the cache while they are held.
var _resources: Array[Resource] = []


func _initialize() -> void:
	_Stage.prepare_engine()
	var arguments := OS.get_cmdline_user_args()
	_peer.connect_to_host("127.0.0.1", int(arguments[0]))
	while _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(REST_MSEC)
	if _is_connected():
		_peer.set_no_delay(true)
		_peer.put_data(arguments[1].to_ascii_buffer())
	var job := _receive()
	if job:
		await physics_frame
		await _do(job)
	# The editor ends this process once it has read everything.
	_receive()
	quit()


func _do(job: Dictionary) -> void:
	for path: String in job.resources:
		_resources.append(bytes_to_var_with_objects(job.resources[path]))
		_resources[-1].take_over_path(path)
	var scene := load(job.file) as PackedScene
	if not scene:
		_peer.put_var({"error": "The scene could not be loaded. Mend the errors that it gives when you play it."})
		return
	scene.take_over_path(job.path)
	var stage := _Stage.new()
	root.add_child(stage)
	await stage.open(scene, job.wait)
	if job.has("patrol_seconds"):
		var check := _LevelCheck.new(stage)
		check.agents = job.agents
		check.patrol_seconds = job.patrol_seconds
		check.progressed.connect(_on_progressed)
		_peer.put_var(await check.run())
		return
	var brain := stage.level.get_node_or_null(job.brain) as AIBrain if stage.is_open() else null
	if brain:
		await _try_queries(_QueryTrial.new(stage, brain))
	else:
		_peer.put_var({"error": "A script removed the agent as the level started. Select another."})


func _try_queries(trial: _QueryTrial) -> void:
	await trial.prepare()
	var errors := _ErrorLog.new()
	OS.add_logger(errors)
	var request := _receive()
	while request:
		if request.has("tree"):
			errors.of_wits = ""
			trial.set_query(bytes_to_var_with_objects(request.tree), request.sources)
		await physics_frame
		var answer := trial.run(request.markers)
		_peer.put_var({"answer": answer, "problem": errors.of_wits})
		request = _receive()
	OS.remove_logger(errors)


func _on_progressed(share: float, doing: String) -> void:
	if _is_connected():
		_peer.put_var({"share": share, "doing": doing})
	else:
		quit()


## Waits for a message, while no game time passes. Empty once the editor has gone.
func _receive() -> Dictionary:
	while _is_connected():
		if _peer.get_available_bytes() > 0:
			return _peer.get_var()
		OS.delay_msec(REST_MSEC)
	return {}


func _is_connected() -> bool:
	return _peer.poll() == OK and _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED

extends Node
## Holds each frame back until the engine's navigation threads are done. Frames run flat out, so a map would otherwise
## take any number of them, and not the few that it takes in a game.

const Maps := preload("res://runner/maps.gd")

## A map is built once more after its last region has gone.
const TRAILING_FRAMES := 3

var _frames_left := 0

@onready var _servers := Maps.of(get_tree().root).keys()


func _init() -> void:
	name = "Pacer"
	process_mode = PROCESS_MODE_ALWAYS


func _physics_process(_delta: float) -> void:
	if _servers.any(_has_threaded_map):
		_frames_left = TRAILING_FRAMES
	if _frames_left > 0:
		_frames_left -= 1
		_wait_for_the_pool()


func _has_threaded_map(server: Object) -> bool:
	for map: RID in server.get_maps():
		if server.map_get_use_async_iterations(map) and not server.map_get_regions(map).is_empty():
			return true
	return false


## Every thread must take one of these tasks, and so must have ended what it had before.
func _wait_for_the_pool() -> void:
	var threads := OS.get_processor_count()
	var arrived := Semaphore.new()
	var released := Semaphore.new()
	var hold := func(_index: int) -> void:
		arrived.post()
		released.wait()
	var group := WorkerThreadPool.add_group_task(hold, threads, threads, true)
	for thread in threads:
		arrived.wait()
	released.post(threads)
	WorkerThreadPool.wait_for_group_task_completion(group)

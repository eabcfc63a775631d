@tool
extends RefCounted
## What the panels show: a source, a moment and a selected agent. Panels change it, and redraw on [signal changed].

signal changed

const _Dialogs := preload("../dialogs.gd")
const _Game := preload("sources/game.gd")
const _OpenScene := preload("sources/open_scene.gd")
const _Recorded := preload("sources/recorded.gd")
const _Source := preload("sources/source.gd")

const SECTION := "wits"

var open_scene := _OpenScene.new()
var sources: Array[_Source] = [open_scene]
var source: _Source = open_scene
var time := 0.0
## Whether [member time] keeps up with the source's end.
var is_following := true
var is_stale := true
var selected := 0
var filter := ""
## The agents at that moment that pass the filter, and all about the selected one.
var agents: Array[Dictionary] = []
var agent := {}
var agent_count := 0

var records: bool = EditorInterface.get_editor_settings().get_project_metadata(SECTION, "records", true)
## Each is a tree's label and a task's path.
var breakpoints: Array[PackedStringArray] = []
var breaks_for_all := false


func mark_stale() -> void:
	is_stale = true


func refresh() -> void:
	time = source.get_end() if is_following else clampf(time, source.get_start(), source.get_end())
	var all := source.get_agents(time)
	agent_count = all.size()
	agents = all
	for word in filter.split(" ", false):
		agents = agents.filter(_has_word.bind(word))
	if selected == 0 and not agents.is_empty():
		select(agents[0].id)
	agent = source.get_agent(selected, time) if selected != 0 else {}
	if agent.is_empty() and source == open_scene and selected != 0:
		selected = 0
		refresh()
		return
	is_stale = false
	changed.emit()


func show_source(next: _Source) -> void:
	source = next
	selected = 0
	go_to(INF)


func select(id: int) -> void:
	selected = id
	mark_stale()
	_send_breakpoints()


## At or past the end, it follows the game again.
func go_to(moment: float) -> void:
	time = moment
	is_following = moment >= source.get_end()
	mark_stale()


## To the selected agent's next note, or with a [param direction] of -1 to its last.
func go_to_note(direction: int) -> void:
	var moments := source.get_notes(selected).map(func(note: Dictionary) -> float: return note.time)
	var index := moments.bsearch(time, direction < 0) + mini(direction, 0)
	go_to(source.get_start() if index < 0 else moments[index] if index < moments.size() else INF)


func open(path: String) -> bool:
	var file := _Recorded.new()
	var problem: String = file.recording.open(path)
	if problem:
		_Dialogs.tell("%s cannot be opened: %s" % [path, problem], EditorToaster.SEVERITY_ERROR)
		return false
	file.title = path.get_file()
	sources = sources.filter(func(other: _Source) -> bool: return other == open_scene or other is _Game)
	sources.append(file)
	show_source(file)
	return true


func save(path: String) -> void:
	var problem: String = (source as _Recorded).recording.save(path) if source is _Recorded else ""
	if problem:
		_Dialogs.tell("%s: %s" % [path, problem], EditorToaster.SEVERITY_ERROR)


func add_game(game: _Game) -> void:
	sources = sources.filter(func(other: _Source) -> bool: return other is not _Game or other.is_running())
	sources.append(game)
	game.changed.connect(_on_game_changed)
	game.halted.connect(_on_game_halted.bind(weakref(game)))
	game.ended.connect(_on_game_ended)
	if not get_game():
		show_source(game)
	if records:
		game.send("record")
		_send_breakpoints()


## The running game that is shown, if one is.
func get_game() -> _Game:
	return source if source is _Game and source.is_running() else null


func get_running_games() -> Array[_Game]:
	var games: Array[_Game] = []
	games.assign(sources.filter(func(other: _Source) -> bool: return other is _Game and other.is_running()))
	return games


## Whether what is shown is the present of a game.
func is_live() -> bool:
	return records and is_following and get_game() != null


func set_records(on: bool) -> void:
	records = on
	EditorInterface.get_editor_settings().set_project_metadata(SECTION, "records", on)
	for game in get_running_games():
		game.send("record" if on else "stop")
	_send_breakpoints()
	mark_stale()


func toggle_breakpoint(point: PackedStringArray) -> void:
	if point in breakpoints:
		breakpoints.erase(point)
	else:
		breakpoints.append(point)
	_send_breakpoints()
	mark_stale()


func clear_breakpoints() -> void:
	breakpoints.clear()
	_send_breakpoints()
	mark_stale()


func set_breaks_for_all(on: bool) -> void:
	breaks_for_all = on
	_send_breakpoints()


## Runs the game until the selected agent has thought once more.
func step() -> void:
	if get_game() and selected != 0:
		get_game().send("step", [selected])
		get_game().resume()
		go_to(INF)


func _send_breakpoints() -> void:
	var names := PackedStringArray()
	for point in breakpoints:
		names.append_array(point)
	for game in get_running_games():
		game.send("breakpoints", [0 if breaks_for_all else selected, names])


func _has_word(other: Dictionary, word: String) -> bool:
	return other.name.containsn(word) or other.state.containsn(word) or other.target.containsn(word)


func _on_game_changed() -> void:
	if source is _Game:
		mark_stale()


func _on_game_halted(id: int, game: WeakRef) -> void:
	if source != game.get_ref():
		show_source(game.get_ref())
	if id != 0:
		select(id)
	go_to(INF)


## Somebody who has scrubbed back is still reading.
func _on_game_ended() -> void:
	if source is _Game and not get_game() and is_following:
		show_source(open_scene)
	mark_stale()

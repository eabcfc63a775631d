@tool
extends HBoxContainer
## The recorded time, with buttons that move through it.

const _Lane := preload("lane.gd")
const _Look := preload("../../look.gd")
const _Watch := preload("../watch.gd")

var lane: _Lane
var back := Button.new()
var forward := Button.new()
var latest := Button.new()

var _watch: _Watch
var _clock := Label.new()


func _init(watch: _Watch) -> void:
	_watch = watch
	lane = _Lane.new(watch)
	back.pressed.connect(watch.go_to_note.bind(-1))
	forward.pressed.connect(watch.go_to_note.bind(1))
	latest.pressed.connect(watch.go_to.bind(INF))
	_clock.custom_minimum_size.x = _Look.px(64)
	_clock.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	add_child(_Look.dress(back, &"PagePrevious", "Go to the last thing that the selected agent did."))
	add_child(_Look.dress(forward, &"PageNext", "Go to the next thing that the selected agent did."))
	add_child(lane)
	add_child(_clock)
	add_child(_Look.dress(latest, &"PageLast", "Go to the end, and follow the game."))
	watch.changed.connect(_refresh)


func _refresh() -> void:
	visible = _watch.source is _Watch._Recorded
	latest.disabled = _watch.is_following
	forward.disabled = _watch.is_following
	_clock.text = "%.2f s" % _watch.time

@tool
extends HBoxContainer
## The recorded time, with buttons that move through it.

const Lane := preload("lane.gd")
const Look := preload("../../look.gd")
const Watch := preload("../watch.gd")

var lane: Lane
var back := Button.new()
var forward := Button.new()
var latest := Button.new()

var _watch: Watch
var _clock := Label.new()


func _init(watch: Watch) -> void:
	_watch = watch
	lane = Lane.new(watch)
	back.pressed.connect(watch.go_to_note.bind(-1))
	forward.pressed.connect(watch.go_to_note.bind(1))
	latest.pressed.connect(watch.go_to.bind(INF))
	_clock.custom_minimum_size.x = Look.px(64)
	_clock.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	add_child(Look.dress(back, &"PagePrevious", "Go to the last thing that the selected agent did."))
	add_child(Look.dress(forward, &"PageNext", "Go to the next thing that the selected agent did."))
	add_child(lane)
	add_child(_clock)
	add_child(Look.dress(latest, &"PageLast", "Go to the end, and follow the game."))
	watch.changed.connect(_refresh)


func _refresh() -> void:
	visible = _watch.source is Watch.Recorded
	latest.disabled = _watch.is_following
	forward.disabled = _watch.is_following
	_clock.text = "%.2f s" % _watch.time

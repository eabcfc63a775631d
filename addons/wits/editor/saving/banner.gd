@tool
extends VBoxContainer
## Says what is wrong with a resource's file, and offers what can be done. It is hidden while nothing is.

const _Look := preload("../look.gd")
const _Questions := preload("questions.gd")

const OPACITY := 0.14
const MARGIN := 6

var _is_narrow: bool
var _shown := []


## In a narrow one, the buttons go below the text.
func _init(is_narrow: bool) -> void:
	_is_narrow = is_narrow
	hide()


## Keeps showing the notices of [param resource].
func follow(questions: _Questions, resource: Resource) -> void:
	questions.guard.changed.connect(_show_notices_of.bind(questions, resource), CONNECT_DEFERRED)
	_show_notices_of(questions, resource)


func show_notices(notices: Array[_Questions._Notice]) -> void:
	var shown := notices.map(func(notice: _Questions._Notice) -> Array: return [notice.text, notice.answers])
	shown.append(_Look.color(&"warning_color"))
	if shown == _shown:
		return
	_shown = shown
	for row in get_children():
		row.hide()
		row.queue_free()
	for notice in notices:
		add_child(_row(notice))
	visible = not notices.is_empty()


func _show_notices_of(questions: _Questions, resource: Resource) -> void:
	show_notices(questions.get_notices(resource))


func _row(notice: _Questions._Notice) -> Control:
	var style := StyleBoxFlat.new()
	style.bg_color = Color(_Look.color(&"warning_color"), OPACITY)
	style.set_content_margin_all(_Look.px(MARGIN))
	var panel := PanelContainer.new()
	panel.add_theme_stylebox_override(&"panel", style)
	var box := BoxContainer.new()
	box.vertical = _is_narrow
	panel.add_child(box)
	var label := _Look.note(notice.text)
	label.modulate.a = 1.0
	label.size_flags_horizontal = SIZE_EXPAND_FILL
	box.add_child(label)
	for title in notice.answers:
		var button := Button.new()
		button.text = title
		button.size_flags_vertical = SIZE_SHRINK_CENTER
		button.pressed.connect(notice.answers[title], CONNECT_DEFERRED)
		box.add_child(button)
	return panel

@tool
extends "field.gd"
## One of some names. A value that is none of them is shown all the same, and kept.

var button := OptionButton.new()

var _get_choices: Callable
var _value := ""


## [param get_choices] is asked again whenever the list opens.
func _init(get_choices: Callable) -> void:
	super()
	_get_choices = get_choices
	button.fit_to_longest_item = false
	button.clip_text = true
	button.item_selected.connect(func(index: int) -> void: edited.emit(button.get_item_metadata(index)))
	button.get_popup().about_to_popup.connect(_fill)
	_add_filling(button)


func show_value(value: Variant) -> void:
	_value = "" if value == null else str(value)
	_fill()


func _fill() -> void:
	var choices: Array = _get_choices.call()
	button.clear()
	for choice: String in choices if _value in choices else [_value] + choices:
		button.add_item(choice if choice else "(none)")
		button.set_item_metadata(-1, choice)
		if choice == _value:
			button.select(button.item_count - 1)

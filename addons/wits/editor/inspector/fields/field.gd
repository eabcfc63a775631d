@tool
extends BoxContainer
## An editor for one value. It never changes the value that it was shown: it offers a new one.

@warning_ignore("unused_signal")
signal edited(value: Variant)

const _Look := preload("../../look.gd")

const NEW_KEY := "New Key..."


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED


## Takes any value, as a file may hold anything. It does not emit [signal edited].
func show_value(_value: Variant) -> void:
	pass


func _add_filling(control: Control) -> void:
	control.size_flags_horizontal = SIZE_EXPAND_FILL
	add_child(control)


## Safe from within a child's own signal.
func _drop_children(parent: Node) -> void:
	for child: Control in parent.get_children():
		child.propagate_call(&"set_block_signals", [true])
		child.hide()
		child.queue_free()

@tool
extends "../part.gd"
## The Scene dock's actions for characters. The command palette has them too.

const _AgentChoice := preload("../level/agent_choice.gd")
const _Dialogs := preload("../dialogs.gd")
const _Look := preload("../look.gd")
const _AgentDialog := preload("agent_dialog.gd")
const _Setup := preload("setup.gd")
const _Spec := preload("spec.gd")

const MAKE_AGENT := "Make This an Agent..."
const MAKE_TARGET := "Make This a Target"
const EXPORT_SPEC := "Export Spec..."
const CHECK_LEVEL := "Check Level"
const PREVIEW_QUERY := "Preview Query"
const COMMANDS: Dictionary[String, String] = {
	MAKE_AGENT: "wits/make_agent",
	MAKE_TARGET: "wits/make_target",
	EXPORT_SPEC: "wits/export_spec",
	CHECK_LEVEL: "wits/check_level",
	PREVIEW_QUERY: "wits/preview_query",
}

var _menu := _Menu.new()


class _Menu:
	extends EditorContextMenuPlugin

	var get_actions: Callable

	func _popup_menu(_paths: PackedStringArray) -> void:
		var actions: Dictionary[String, Callable] = get_actions.call()
		for title in actions:
			add_context_menu_item(title, actions[title].unbind(1), _Look.glyph("tree", _Look.text_color()))


func _enter_tree() -> void:
	_menu.get_actions = get_actions
	plugin.add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE, _menu)
	for title in COMMANDS:
		EditorInterface.get_command_palette().add_command("Wits: " + title, COMMANDS[title], _run.bind(title))


func _exit_tree() -> void:
	plugin.remove_context_menu_plugin(_menu)
	for title in COMMANDS:
		EditorInterface.get_command_palette().remove_command(COMMANDS[title])


## What can be done with the selected node, by title.
func get_actions() -> Dictionary[String, Callable]:
	var actions: Dictionary[String, Callable] = {}
	var selected := EditorInterface.get_selection().get_selected_nodes()
	if selected.size() != 1:
		return actions
	var node := selected[0]
	var brain := node if node is AIBrain else _Setup.child_of(node, "AIBrain")
	if brain:
		actions[EXPORT_SPEC] = _Spec.ask_to_export.bind(brain)
		if _AgentChoice.get_selected():
			actions[CHECK_LEVEL] = plugin.get_node("LevelTools").check_level
			actions[PREVIEW_QUERY] = plugin.get_node("LevelTools").preview_query
	elif node is not Control:
		actions[MAKE_AGENT] = func() -> void: _Dialogs.pop_up(_AgentDialog.new(node))
	if (node is Node3D or node is Node2D) and not _Setup.is_target(node):
		actions[MAKE_TARGET] = _Setup.make_target.bind(node)
	return actions


func _run(title: String) -> void:
	var actions := get_actions()
	if actions.has(title):
		actions[title].call()
	else:
		_Dialogs.tell("Select one character in the Scene dock that this applies to.")

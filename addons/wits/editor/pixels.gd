@tool
extends RefCounted
## Lengths as a 2D game has them. Wits stores meters, and the editor shows pixels while the scene or the tree is 2D.

## The unit that stands for each of Wits' own.
const UNITS: Dictionary[String, String] = {"m": "px", "m/s": "px/s", "m/s²": "px/s²"}


## The pixels in a meter, across the screen and down it.
static func in_a_metre() -> Vector2:
	var across: float = ProjectSettings.get_setting("wits/2d/pixels_per_metre")
	return Vector2(across, across * ProjectSettings.get_setting("wits/2d/vertical_scale"))


static func are_shown(tree: BehaviorTreeResource = null) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return (tree != null and tree.is_2d) or (root != null and _first_placed(root) is Node2D)


## As an expression has it, such as [code]48px[/code].
static func format(metres: float) -> String:
	return String.num(metres * in_a_metre().x, 2).trim_suffix(".0") + "px"


## The meters of what [method format] gives. NAN for anything else.
static func parse(text: String) -> float:
	var digits := text.strip_edges().trim_suffix("px")
	return digits.to_float() / in_a_metre().x if text.contains("px") and digits.is_valid_float() else NAN


static func _first_placed(node: Node) -> Node:
	if node is Node2D or node is Node3D:
		return node
	# A 3D game's interface has 2D nodes too.
	for child: Node in [] if node is CanvasLayer else node.get_children():
		var found := _first_placed(child)
		if found:
			return found
	return null

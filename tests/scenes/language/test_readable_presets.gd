extends "res://runner/case.gd"
## The presets are what a newcomer reads first, and copies.

const Yard := preload("res://scenes/save/yard.gd")

const LONGEST_CONDITION := 80
const MOST_ROWS := 26


func presets() -> Array:
	return Yard.presets().map(func(title): return load(Yard.PRESETS + title + ".tres"))


## The tasks of the tree itself, without those of its subtrees.
func tasks_of(tree: BehaviorTreeResource) -> Array:
	var tasks := [tree.root]
	for task in tasks:
		tasks.append_array(task.children)
	return tasks


## The tree, and its subtrees at any depth.
func trees_in(tree: BehaviorTreeResource) -> Array:
	var trees := [tree]
	for task in tasks_of(tree):
		trees += trees_in(task.params.tree) if task.kind == "subtree" else []
	return trees


func test_each_tree_fits_a_screen_and_its_conditions_a_line():
	var conditions := RegEx.create_from_string('"condition": "(.*)"')
	for preset in presets():
		for tree in trees_in(preset):
			assert_between(tasks_of(tree).size(), 1, MOST_ROWS, tree.resource_path)
			for found in conditions.search_all(tree.to_json()):
				assert_between(found.get_string(1).length(), 1, LONGEST_CONDITION, found.get_string(1))


func test_every_key_is_described_and_a_subtree_takes_all_its_keys_from_the_tree_above():
	for preset in presets():
		for tree in trees_in(preset):
			for key in tree.blackboard:
				assert_ne(tree.key_details.get(key, {}).get("description", ""), "", tree.resource_path + " " + key)
			for task in tasks_of(tree).filter(func(it): return it.kind == "subtree"):
				assert_eq(task.params.get("map", {}).keys(), task.params.tree.blackboard.keys(), tree.resource_path)


func test_a_unique_copy_shares_only_the_subtrees_that_have_files():
	for preset in presets():
		var originals := trees_in(preset)
		for tree in trees_in(preset.duplicate()):
			assert_eq(tree in originals, tree.resource_path.get_base_dir() == Yard.PRESETS + "subtrees")
		for tree in trees_in(preset.duplicate_deep(Resource.DEEP_DUPLICATE_ALL)):
			assert_false(tree in originals, preset.resource_path)

extends "sample.gd"
## Custom tasks with data of their own, keys of every type, and a key that a group shares.

const DIGGER := "res://scenes/save/samples/digger.gd"
const BLACKBOARD := {
	entries = 0,
	shallow = 0,
	deep = 0,
	ore = 0,
	flag = false,
	number = 0,
	endless = 0,
	text = "",
	place = {vector = [0, 0, 0]},
	list = [],
	node = null,
}


func populate() -> void:
	var digs := [_dig("pit", 3.0, "shallow"), _dig("shaft", 5.0, "deep")]
	var tree := Trees.tree(Trees.task("parallel", digs), BLACKBOARD, {shared_keys = ["ore"]})
	for id in ["miner", "mate"]:
		add_thinker(id, tree).group = &"mine"
		body(id).set_meta(&"finds", [])


func play() -> bool:
	var list := [7, 0.25, "text", &"name", true, null, Vector2(1, 2), Vector2i(3, 4), Color.AQUA, body("mate")]
	list += [PackedInt32Array([1, 2]), [[1], []], {"a": 1, 2: Vector3.UP}, load(PRESETS % "profiles/easy")]
	var values := {ore = 12, flag = true, number = 0.1 + 0.2, endless = -INF, text = '"é"\n', list = list}
	values.merge({place = Vector3(1.5, -2, 1e6), node = body("mate")})
	for key in values:
		brains.miner.set_value(key, values[key])
	body("miner").set_meta(&"finds", list)
	body("mate").set_meta(&"finds", ["coal"])
	return await super()


func observe() -> Dictionary:
	var seen := super()
	for id in brains:
		seen[id + " finds"] = plain(body(id).get_meta(&"finds"))
	return seen


func _dig(label: String, seconds: float, key: String) -> Dictionary:
	var dig := {kind = "script", name = label, path = DIGGER, exports = {seconds = seconds}}
	return Trees.sequence([dig, Trees.count(key), Trees.FOREVER])

extends "tree_limbo.gd"
## The benchmark's tree with scripted leaves, saved by LimboAI and imported.

var imported: BehaviorTreeResource
## A new one, since the importer would keep what an earlier build made. It is removed with this object.
var output := DirAccess.create_temp("wits_bench")


func _init(engine: String) -> void:
	super(engine)
	ResourceSaver.save(tree, FOLDER + "tree.tres")
	imported = WitsImporter.from_limboai(FOLDER + "tree.tres", output.get_current_dir())


func attach(body: Node) -> Callable:
	var player := WitsLimboPlayer.new()
	player.behavior = imported
	body.add_child(player)
	return start(player)

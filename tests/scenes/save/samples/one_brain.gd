extends "field.gd"
## The save of one brain, which walks round a wall and knows of the player.

const GOAL := Vector3(8, 0, 0)


func lay_out():
	await add_level(30.0, [[Vector3(0, 1, 0), Vector3(1, 2, 6)]])


func populate() -> void:
	add_player(Vector3(-8, 0, -8))
	enlist("walker", level.add_agent(Trees.walk(GOAL), Vector3(-8, 0, 0)))


func play() -> bool:
	eyes("walker").reveal(player)
	return await super()


func save() -> Dictionary:
	return brains.walker.save_state()


func load_save(state: Dictionary) -> Error:
	return brains.walker.load_state(state)

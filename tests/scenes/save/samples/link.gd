extends "field.gd"
## Two banks and a link. One agent is half way over by itself, and the game is carrying another.

const GOALS := {crossing = Vector3(8, 0, -2), carried = Vector3(8, 0, 2)}

var link := NavigationLink3D.new()
## Where the game was asked to carry its agent to, each time.
var landings := []


func lay_out():
	link.name = "Link"
	link.start_position = Vector3(-3, 0, 0)
	link.end_position = Vector3(3, 0, 0)
	await add_level(0.0, [-7, 7].map(func(x): return [Vector3(x, -0.5, 0), Vector3(10, 1, 10)]))
	add_child(link)
	await pass_time(0.1)


func populate() -> void:
	enlist("crossing", level.add_agent(Trees.walk(GOALS.crossing), Vector3(-9, 0, -2)))
	enlist("carried", level.add_agent(Trees.walk(GOALS.carried), Vector3(-5, 0, 1)))
	brains.carried.link_reached.connect(_lift)


func play() -> bool:
	# Nobody enters a link behind one whom the game carries, so that one goes second.
	brains.carried.active = false
	await until(func(): return body("crossing").position.x > -2.8)
	body("carried").position = link.start_position
	brains.carried.active = true
	await until(func(): return body("crossing").position.x > -0.5 and landings.size() == 1)
	return body("crossing").position.x < 2.5 and landings.size() == 1


func _lift(_link: Node, _from: Vector3, to: Vector3) -> void:
	landings.append(to)
	body("carried").position = Vector3(0, 3, 2)

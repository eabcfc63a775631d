extends "res://scenes/tactics/tactics_case.gd"


func test_a_loaded_game_has_its_reservations_and_stamps_back():
	crate(0, 0)
	await settle()
	var brain := soldier(SOUTH, HIDE.merged({condition = "afraid"}), {afraid = true})
	var fire: WitsInfluenceLayer = put(WitsInfluenceLayer.new(), {layer = &"fire", half_life = 0})
	await hides(brain)
	fire.stamp(SOUTH)
	var heat := fire.get_value(SOUTH)
	var saved: Dictionary = JSON.parse_string(JSON.stringify(Wits.save_state()))
	brain.set_value("afraid", false)
	fire.stamp(SOUTH)
	await seconds(0.3)
	assert_eq(brain.get_cover_stance(), &"none")
	assert_eq(Wits.load_state(saved), OK)
	assert_eq(brain.get_cover_stance(), &"low")
	assert_true(brain.get_cover_points().any(func(cover): return cover.holder == brain.get_parent()))
	assert_true(heat > 0.5)
	assert_eq(fire.get_value(SOUTH), heat)

extends SceneTree
## Writes the samples that this build's save format does not have yet, and a recording of the presets beside them.

const Sample := preload("sample.gd")

## These also hold what a bit-exact continuation needs. The rest are saved on Wits' defaults.
const DETERMINISTIC := ["flat"]
const RECORDED := "presets"


func _initialize() -> void:
	await physics_frame
	var format: int = Wits.save_state().wits_save
	DirAccess.make_dir_recursive_absolute(Sample.path("", format).get_base_dir())
	for title in Sample.TITLES:
		if not FileAccess.file_exists(Sample.path(title, format)):
			await _write(title, format)
	quit()


func _write(title: String, format: int) -> void:
	Wits.deterministic = title in DETERMINISTIC
	var scene: Sample = await Sample.build(title, root)
	if title == RECORDED:
		Wits.start_recording()
	if await scene.play():
		var file := FileAccess.open(Sample.path(title, format), FileAccess.WRITE)
		file.store_line(JSON.stringify(scene.capture(), "", false))
		print("Wrote ", file.get_path())
		if title == RECORDED:
			Wits.save_recording(Sample.path(title, format, "witsrec"))
	else:
		push_error("`%s` never came to the moment that it is saved at" % title)
	Wits.stop_recording()
	scene.free()
	await physics_frame

extends SceneTree
## Writes the samples that this build's save format does not have yet, and a recording of the presets beside them.
## With the argument `print`, it prints every sample and writes none.

const Pacer := preload("res://runner/pacer.gd")
const Sample := preload("sample.gd")

## These also hold what a bit-exact continuation needs. The rest are saved on Wits' defaults.
const DETERMINISTIC := ["flat"]
const RECORDED := "presets"


func _initialize() -> void:
	await physics_frame
	root.add_child(Pacer.new())
	for title in Sample.TITLES:
		if "print" in OS.get_cmdline_user_args():
			print("@@wits %s %s" % [title, await _play(title)])
		elif not FileAccess.file_exists(Sample.path(title, Sample.current_folder())):
			await _write(title, Sample.current_folder())
	quit()


func _write(title: String, folder: String) -> void:
	DirAccess.make_dir_recursive_absolute(Sample.FOLDER + folder)
	var sample := await _play(title, Sample.path(title, folder, "witsrec") if title == RECORDED else "")
	if sample:
		FileAccess.open(Sample.path(title, folder), FileAccess.WRITE).store_line(sample)
		print("Wrote ", Sample.path(title, folder))


func _play(title: String, recording := "") -> String:
	Wits.deterministic = title in DETERMINISTIC
	var scene: Sample = await Sample.build(title, root)
	var sample := ""
	if recording:
		Wits.start_recording()
	if await scene.play():
		sample = JSON.stringify(scene.capture(), "", false)
		if recording:
			Wits.save_recording(recording)
	else:
		push_error("`%s` never came to the moment that it is saved at" % title)
	Wits.stop_recording()
	scene.free()
	await physics_frame
	return sample

@tool
extends RefCounted
## Arranges a view's rows for a new list of places. A task keeps its row, since making and shaping the text of
## thousands of rows takes long enough to feel.

const _Slot := preload("slot.gd")


## Returns the rows by address. Each has its place as the metadata of its first column, and so has each of [param old].
static func place(view: Tree, slots: Array[_Slot], old: Array[TreeItem]) -> Dictionary[String, TreeItem]:
	if slots.is_empty() or old.is_empty() or old[0].get_metadata(0).task != slots[0].task:
		view.clear()
		old = []
	var spare: Dictionary[WitsTask, TreeItem] = {}
	for row in old:
		var task: WitsTask = row.get_metadata(0).task
		if task and not spare.has(task):
			spare[task] = row

	var rows: Dictionary[String, TreeItem] = {}
	var last_child: Dictionary[TreeItem, TreeItem] = {}
	for slot in slots:
		var row: TreeItem = spare.get(slot.task)
		spare.erase(slot.task)
		if slot.above:
			var parent := rows[slot.above.address]
			row = _put_after(last_child.get(parent), parent, row)
			last_child[parent] = row
		elif not row:
			view.clear()
			old = []
			row = view.create_item()
		row.set_metadata(0, slot)
		rows[slot.address] = row

	# Children first, since a row frees those under it.
	for index in range(old.size() - 1, -1, -1):
		var slot: _Slot = old[index].get_metadata(0)
		if rows.get(slot.address) != old[index]:
			old[index].free()
	return rows


## Makes the row if it is null. With no [param previous], it becomes the first child.
static func _put_after(previous: TreeItem, parent: TreeItem, row: TreeItem) -> TreeItem:
	var next := previous.get_next() if previous else parent.get_first_child()
	if not row:
		row = parent.create_child()
	elif row == next:
		return row
	elif not next:
		row.get_parent().remove_child(row)
		parent.add_child(row)
	if next:
		row.move_before(next)
	return row

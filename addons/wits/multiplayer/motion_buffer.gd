extends RefCounted
## The poses that the authority sent, played back a little late so that there is nearly always a next one.

## The share of its error that the playback clock corrects in a second, and the error at which it jumps instead.
const _CATCH_UP := 2.0
const _JUMP_SECONDS := 0.5
const _MOST_POSES := 64

## Each is a time on the authority's clock, a global transform, a velocity, and the rest of its bearing.
var _poses: Array[Array] = []
var _clock := 0.0
var _since_latest := 0.0


func clear() -> void:
	_poses.clear()


func add(time: float, transform: Variant, velocity: Variant, bearing := []) -> void:
	if _poses.is_empty():
		_clock = -INF
	elif time <= _poses[-1][0]:
		return
	elif _poses.size() == _MOST_POSES:
		_poses.pop_front()
	_poses.append([time, transform, velocity, bearing])
	_since_latest = 0.0


## The transform, the velocity and the bearing to show now, or nothing before the first pose.
func advance(delta: float, delay: float, longest_guess: float) -> Array:
	if _poses.is_empty():
		return []
	_since_latest += delta
	_clock += delta
	var due: float = _poses[-1][0] + _since_latest - delay
	_clock = due if absf(due - _clock) > _JUMP_SECONDS else lerpf(_clock, due, minf(1.0, _CATCH_UP * delta))
	while _poses.size() > 1 and _poses[1][0] <= _clock:
		_poses.pop_front()
	var from := _poses[0]
	var late := maxf(0.0, _clock - from[0])
	if _poses.size() == 1:
		return [from[1].translated(from[2] * minf(late, longest_guess)), from[2] * float(late < longest_guess), from[3]]
	var weight: float = late / (_poses[1][0] - from[0])
	var bearing: Array = from[3].duplicate()
	# The facing and the look point.
	for index in mini(2, bearing.size()):
		bearing[index] = lerp(bearing[index], _poses[1][3][index], weight)
	return [from[1].interpolate_with(_poses[1][1], weight), from[2].lerp(_poses[1][2], weight), bearing]

extends PointLight2D
## Lights just what its sensor can see.

## Pixels across the texture.
const SIZE := 128

@export var sensor: WitsSensor2D


func _ready() -> void:
	var image := Image.create_empty(SIZE, SIZE, false, Image.FORMAT_LA8)
	var half_angle := deg_to_rad(sensor.field_of_view) / 2.0
	for y in SIZE:
		for x in SIZE:
			var at := Vector2(x + 0.5, y + 0.5) * 2.0 / SIZE - Vector2.ONE
			var across := smoothstep(half_angle + 0.05, half_angle - 0.05, absf(at.angle()))
			var along := smoothstep(1.0, 0.92, at.length()) * (1.0 - 0.6 * at.length())
			image.set_pixel(x, y, Color(Color.WHITE, across * along))
	texture = ImageTexture.create_from_image(image)
	var pixels_per_metre: float = ProjectSettings.get_setting("wits/2d/pixels_per_metre")
	texture_scale = 2.0 * sensor.sight_range * pixels_per_metre / SIZE

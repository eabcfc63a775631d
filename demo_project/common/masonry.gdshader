// Rows of stones on every face, laid out in the world's metres so that they run on from block to block.
shader_type spatial;
render_mode specular_disabled;

uniform vec3 top_colour : source_color;
uniform vec3 side_colour : source_color;
uniform vec2 top_stone = vec2(2.0, 1.0);
uniform vec2 side_stone = vec2(1.0, 0.48);

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = NORMAL;
}

void fragment() {
	bool is_top = facing.y > 0.5;
	vec2 size = is_top ? top_stone : side_stone;
	vec2 at = (is_top ? place.xz + 1.0 : vec2(place.x + place.z, place.y)) / size;
	at.x += 0.5 * floor(at.y);
	vec2 to_edge = (0.5 - abs(fract(at) - 0.5)) * size;
	float joint = smoothstep(0.0, 0.06, min(to_edge.x, to_edge.y));
	float shade = fract(sin(dot(floor(at), vec2(17.3, 41.7))) * 913.1);
	vec3 colour = is_top ? top_colour : side_colour * (0.6 + 0.17 * place.y);
	ALBEDO = colour * mix(0.68, 0.92 + 0.16 * shade, joint);
}

// Draws a floor and walls from a texture that has one texel for each cell, white where it is solid.
shader_type canvas_item;

void fragment() {
	vec2 cell = UV / TEXTURE_PIXEL_SIZE;
	vec2 within = fract(cell);
	float shade = 0.94 + 0.12 * fract(sin(dot(floor(cell / 2.0), vec2(17.3, 41.7))) * 913.1);
	float shadow = texture(TEXTURE, UV - TEXTURE_PIXEL_SIZE * vec2(0.25, 0.4)).r;
	vec3 ground = vec3(0.15, 0.17, 0.25) * shade * (1.0 - 0.45 * shadow);
	float is_top = texture(TEXTURE, UV + TEXTURE_PIXEL_SIZE * vec2(0.0, 0.3)).r;
	float joint = step(0.07, min(within.x, within.y));
	vec3 wall = vec3(0.5, 0.54, 0.67) * mix(0.62, 1.0, is_top) * mix(0.82, 1.0, joint);
	COLOR = vec4(mix(ground, wall, texture(TEXTURE, UV).r), 1.0);
}

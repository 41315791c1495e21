// Adds depth to a point cloud: distant points, and those just behind nearer ones, are darker.
#version 330 core

uniform sampler2D picture;  // Alpha is closeness to the camera, and 0 for an empty pixel.
out vec4 colour;

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  ivec2 last = textureSize(picture, 0) - 1;
  vec4 own = texelFetch(picture, here, 0);
  float shadow = 0.0;
  float cover = 0.0;
  vec3 spill = vec3(0.0);
  for (int side = 0; side < 4; ++side) {
    ivec2 towards = ivec2(side == 0, side == 1) - ivec2(side == 2, side == 3);
    vec4 next = texelFetch(picture, clamp(here + towards, ivec2(0), last), 0);
    shadow += clamp(next.a - own.a - 0.008, 0.0, 0.06);
    if (next.a > 0.0) {
      cover += 1.0;
      spill += next.rgb;
    }
  }
  // An empty pixel takes a little of its neighbours, which softens the edges.
  if (own.a == 0.0) {
    colour = vec4(spill / max(cover, 1.0), 0.09 * cover);
  } else {
    colour = vec4(own.rgb * min(0.55 + 0.9 * own.a, 1.0) * (1.0 - 1.9 * shadow), 1.0);
  }
}

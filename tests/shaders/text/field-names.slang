//@ slangc -entry run -stage compute -target glsl
//@ slangc -entry run -stage compute -target cpp
//@ buffer bodies: f32 1 2 0 0
//@ expect bodies: f32 1 2 9 6
//@ has: float speed
// The parts of a struct that is taken apart are named for their fields.
struct Body { float height; float speed; }
RWStructuredBuffer<Body> bodies;

[numthreads(1, 1, 1)]
void run() {
    Body body = bodies[0];
    body.speed += 4;
    body.height += body.speed + 2;
    bodies[1] = body;
}

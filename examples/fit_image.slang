// Fits 64 soft spots of colour to a picture by gradient descent, in one dispatch. `bwd_diff` gives the gradients.
// Each thread owns one spot. docs/autodiff.md has the command that runs it and writes the pictures.

static const int SPOTS = 64;
static const int STEPS = 300;
static const int SIZE = 64;

// Each holds SIZE * SIZE pixels of RGBA8.
RWStructuredBuffer<uint> target, before, after;
// The mean squared error before and after.
RWStructuredBuffer<float> errors;

struct Spot : IDifferentiable {
    // The centre, and the logarithm of the sharpness.
    float3 shape;
    float3 colour;

    [Differentiable] float3 at(no_diff float2 position) {
        let offset = position - shape.xy;
        return colour * exp(-exp(shape.z) * dot(offset, offset));
    }
}

groupshared Spot spots[SPOTS];
groupshared float3 residuals[SPOTS];

// A sun over a hill.
float3 picture(float2 position) {
    let sky = lerp(float3(0.2, 0.4, 0.9), float3(0.9, 0.6, 0.4), position.y);
    let sun = smoothstep(0.22, 0.12, distance(position, float2(0.65, 0.3)));
    let hill = smoothstep(-0.06, 0.06, position.y - 0.7 - 0.1 * sin(6 * position.x));
    return lerp(lerp(sky, float3(1, 0.9, 0.3), sun), float3(0.1, 0.4, 0.15), hill);
}

float3 model(float2 position) {
    float3 sum = 0;
    for (int i = 0; i < SPOTS; i++) sum += spots[i].at(position);
    return sum;
}

// One point in each cell of an 8 by 8 grid, somewhere else at each step.
float2 samplePosition(int cell, int step) {
    return (float2(cell % 8, cell / 8) + frac(0.5 + step * float2(0.7548777, 0.5698403))) / 8;
}

uint pack(float3 colour) {
    let bytes = uint3(saturate(colour) * 255 + 0.5);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | 255u << 24;
}

// Each thread draws one row.
void draw(RWStructuredBuffer<uint> image, int row, int errorIndex) {
    float3 error = 0;
    for (int column = 0; column < SIZE; column++) {
        let position = (float2(column, row) + 0.5) / SIZE;
        let wanted = picture(position);
        let found = model(position);
        target[row * SIZE + column] = pack(wanted);
        image[row * SIZE + column] = pack(found);
        error += (found - wanted) * (found - wanted);
    }
    residuals[row] = error;
    GroupMemoryBarrierWithGroupSync();
    float total = 0;
    for (int i = 0; i < SIZE; i++) total += dot(residuals[i], 1);
    if (row == 0) errors[errorIndex] = total / (3 * SIZE * SIZE);
    GroupMemoryBarrierWithGroupSync();
}

[shader("compute")] [numthreads(SPOTS, 1, 1)]
void fit(int thread : SV_GroupIndex) {
    spots[thread] = { float3(samplePosition(thread, 0), 4.5), float3(0.1) };
    GroupMemoryBarrierWithGroupSync();
    draw(before, thread, 0);

    for (int step = 0; step < STEPS; step++) {
        let position = samplePosition(thread, step);
        residuals[thread] = model(position) - picture(position);
        GroupMemoryBarrierWithGroupSync();

        // The derivative of half the squared error by the model's colour is the residual.
        var gradient = Spot.dzero();
        for (int cell = 0; cell < SPOTS; cell++) {
            var spot = diffPair(spots[thread]);
            bwd_diff(Spot.at)(spot, samplePosition(cell, step), residuals[cell]);
            gradient = Spot.dadd(gradient, spot.d);
        }
        let rate = 1 - step / float(STEPS);
        spots[thread].shape -= rate * float3(0.004, 0.004, 0.5) * gradient.shape;
        spots[thread].colour -= rate * 0.15 * gradient.colour;
        GroupMemoryBarrierWithGroupSync();
    }
    draw(after, thread, 1);
}

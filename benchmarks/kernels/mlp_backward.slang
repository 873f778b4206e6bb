// The backward pass of a perceptron of three layers of 16, for 1,024 samples. Each has its own row of gradients.
//@ buffer 0: f32 0.01*816
//@ buffer 1: f32 0*835584
//@ dispatch: 16
//@ has: GLCompute
import support.random;

StructuredBuffer<float> parameters;
RWStructuredBuffer<float> gradients;

static const int width = 16;
static const int layerSize = width * (width + 1);
static const int layers = 3;

[BackwardDerivative(parameterBackward)]
float parameter(uint sample, int index) { return parameters[index] + 0.1 * float(index % 7 - 3); }

void parameterBackward(uint sample, int index, float gradient) { gradients[sample * layers * layerSize + index] = gradient; }

struct Activations : IDifferentiable { float values[width]; }

[Differentiable]
float leaky(float x) { return max(x, 0.1 * x); }

[Differentiable]
Activations layer(uint sample, int first, Activations input)
{
    Activations output;
    [MaxIters(width)]
    for (int row = 0; row < width; row++)
    {
        int start = first + row * (width + 1);
        float sum = parameter(sample, start + width);
        [ForceUnroll]
        for (int column = 0; column < width; column++)
            sum += parameter(sample, start + column) * input.values[column];
        output.values[row] = leaky(sum);
    }
    return output;
}

[Differentiable]
float loss(uint sample, no_diff Activations input)
{
    let output = layer(sample, 2 * layerSize, layer(sample, layerSize, layer(sample, 0, input)));
    float sum = 0;
    [ForceUnroll]
    for (int i = 0; i < width; i++)
    {
        float error = output.values[i] - input.values[i];
        sum += error * error;
    }
    return sum;
}

[shader("compute")] [numthreads(64, 1, 1)]
void main(uint sample : SV_DispatchThreadID)
{
    Activations input;
    for (int i = 0; i < width; i++)
        input.values[i] = unit(sample * width + i);
    bwd_diff(loss)(sample, input, 1.0);
}

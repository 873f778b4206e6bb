// Each fault is reported once, and hides neither the next fault nor the names declared around it.
RWStructuredBuffer<int> result;

int broken(int a)
{
    int b = a * ; //~ error V0130 expected an expression
    b += 1 //~ error V0130 expected `;`
    b += (2; //~ error V0130
    return b +; //~ error V0130
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = broken(1); }

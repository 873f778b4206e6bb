//@ buffer first: i32 3
//@ buffer second: i32 4
//@ push: &first &second
//@ expect first: i32 7
[noinline] int sum(int* terms[2]) { return *terms[0] + *terms[1]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform int* first, uniform int* second) {
    int* terms[2] = { first, second };
    *first = sum(terms);
}

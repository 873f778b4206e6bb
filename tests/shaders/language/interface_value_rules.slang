#language slang 2026

interface IStore {
    associatedtype Item;
    Item take();
    void put(Item item);
};

void swap_items(IStore first, IStore second) {
    let item = first.take();
    first.put(item);
    second.put(item); //~ error V0220 another interface value
}

dyn interface IDynamic {
    associatedtype Part; //~ error V0250
};

dyn interface IPlain {};
struct Textured : IPlain {
    Texture2D texture; //~ error V0250
};

void defaults() {
    IPlain plain = {}; //~ error V0226
}

static volatile int flag; //~ error V0252

[require(glsl)] struct ForGlsl {};
[require(hlsl)] extension ForGlsl {}; //~ error V0254

[shader("vertex")]
float4 main(DifferentialPair<float> pair : PAIR) : SV_Position { return 0; } //~ error V0260

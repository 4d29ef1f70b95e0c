"""A classifier of marked sentences. crates/rules/src/nlp/classifier.rs runs the same function."""

import torch
from torch import Tensor, nn
from torch.nn import functional

HEADS, WIDTH = 12, 384
POSITIONS = 120
# A processor that lacks it imitates it, which is ten times slower than single precision.
HAS_BFLOAT16 = torch.backends.cpu.get_cpu_capability() == "AVX512"


def named(**parts: nn.Module) -> nn.ModuleDict:
    """Gives the parameters the names that they have in a BERT checkpoint."""
    return nn.ModuleDict(parts)


def norm() -> nn.LayerNorm:
    return nn.LayerNorm(WIDTH, eps=1e-12)


def layer() -> nn.ModuleDict:
    projections = {name: nn.Linear(WIDTH, WIDTH) for name in ("query", "key", "value")}
    mix = named(dense=nn.Linear(WIDTH, WIDTH), LayerNorm=norm())
    return named(
        attention=nn.ModuleDict({"self": named(**projections), "output": mix}),
        intermediate=named(dense=nn.Linear(WIDTH, 4 * WIDTH)),
        output=named(dense=nn.Linear(4 * WIDTH, WIDTH), LayerNorm=norm()),
    )


def apply_layer(layer: nn.Module, states: Tensor, mask: Tensor) -> Tensor:
    part = layer.get_submodule
    projections = (part(f"attention.self.{name}")(states) for name in ("query", "key", "value"))
    queries, keys, values = (it.unflatten(2, (HEADS, -1)).transpose(1, 2) for it in projections)
    # On a CPU and at these lengths, the fused attention's backward pass takes as long as all the rest.
    with torch.autocast("cpu", enabled=False):
        scores = queries.float() @ keys.float().transpose(2, 3) * (WIDTH // HEADS) ** -0.5
        mixed = scores.masked_fill(~mask[:, None, None], -1e4).softmax(3) @ values.float()
    states = part("attention.output.LayerNorm")(
        states + part("attention.output.dense")(mixed.transpose(1, 2).flatten(2))
    )
    widened = functional.gelu(part("intermediate.dense")(states))
    result: Tensor = part("output.LayerNorm")(states + part("output.dense")(widened))
    return result


class Network(nn.Module):
    def __init__(
        self, encoder: dict[str, Tensor], parser: dict[str, Tensor], layers: int, marks: int, labels: int
    ) -> None:
        """Starts from the first layers of a pretrained encoder. The word embeddings are the parser's, and stay."""
        super().__init__()
        words = "embeddings.word_embeddings.weight"
        self.words = parser[words].float() * parser[f"{words}.scale"][:, None]
        self.embeddings = named(
            position_embeddings=nn.Embedding(POSITIONS, WIDTH),
            token_type_embeddings=nn.Embedding(2, WIDTH),
            LayerNorm=norm(),
        )
        self.encoder = named(layer=nn.ModuleList(layer() for _ in range(layers)))
        self.load_state_dict({name: encoder[name][: len(own)] for name, own in self.state_dict().items()})
        self.marks = nn.Embedding(marks, WIDTH)
        self.labels = nn.Linear(WIDTH, labels)
        nn.init.normal_(self.marks.weight, std=0.015)
        nn.init.constant_(self.labels.bias, -3.0)

    def start_near(self, trained: dict[str, Tensor]) -> None:
        """Takes most of the way from the pretrained weights to those of an earlier training, which saves steps."""
        for name, own in self.state_dict().items():
            earlier = trained[name].float()
            if earlier.dim() == 2:
                earlier *= trained[f"{name}.scale"][:, None]
            is_added = name.startswith(("marks", "labels"))
            own[: len(earlier)].lerp_(earlier, 1.0 if is_added else 0.8)

    def forward(self, pieces: Tensor, marks: Tensor) -> Tensor:
        """The logits for a batch. Piece 0 is padding."""
        mask = pieces != 0
        bits = (marks[..., None] >> torch.arange(len(self.marks.weight)) & 1).float()
        states = self.words[pieces] + bits @ self.marks.weight
        states = states + self.get_parameter("embeddings.position_embeddings.weight")[: pieces.shape[1]]
        states = states + self.get_parameter("embeddings.token_type_embeddings.weight")[0]
        states = self.embeddings["LayerNorm"](states)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            for each in self.encoder["layer"].children():
                states = apply_layer(each, states, mask)
        logits: Tensor = self.labels((states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
        return logits

    def quantised(self) -> dict[str, Tensor]:
        """Matrices become 8-bit integers with one scale a row."""
        tensors = {}
        for name, tensor in self.state_dict().items():
            if tensor.dim() == 2:
                scale = tensor.abs().amax(1).clamp(min=1e-8) / 127
                tensors[f"{name}.scale"] = scale
                tensor = (tensor / scale[:, None]).round().to(torch.int8)
            tensors[name] = tensor
        return tensors

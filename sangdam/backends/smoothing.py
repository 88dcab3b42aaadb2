"""Prepare a model for int8 by moving its outliers from activations into weights (SmoothQuant's idea).

A few channels of a transformer run a hundred times larger than the rest, and one int8 scale for the whole
input would round the rest away. Dividing such a channel and multiplying its weights changes no result.
"""

from collections.abc import Sequence
from functools import partial

import torch

STRENGTH = 0.5


@torch.no_grad()
def smooth(graph: torch.nn.Module, probes: Sequence[torch.Tensor]) -> None:
    peaks: dict[torch.nn.Linear, torch.Tensor] = {}

    def record(layer: torch.nn.Linear, inputs: tuple[torch.Tensor]) -> None:
        peak = inputs[0].abs().flatten(end_dim=-2).amax(dim=0)
        peaks[layer] = torch.maximum(peak, peaks.get(layer, peak))

    layers = [layer for layer in graph.modules() if isinstance(layer, torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    for probe in probes:
        graph(probe)
    for hook in hooks:
        hook.remove()
    for layer, peak in peaks.items():
        excess = (peak / peak.quantile(0.9)).clamp(min=1) ** STRENGTH
        layer.weight *= excess
        layer.register_forward_pre_hook(partial(_scaled, 1 / excess))


def _scaled(factors: torch.Tensor, _: torch.nn.Linear, inputs: tuple[torch.Tensor]) -> torch.Tensor:
    return inputs[0] * factors

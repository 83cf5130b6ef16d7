"""A bidirectional GRU that gives one vector for each sequence: its two final states.

nn.GRU holds the weights, but the steps are taken here, both directions at once. Given packed
sequences it slices its input at every step, and each slice's gradient is as large as the whole.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from affront.training.neural.dropout import sliced_dropout


class SequenceReader(nn.Module):
    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, size, layers, dropout=dropout * (layers > 1), bidirectional=True)

    def forward(self, table: Tensor, sequences: Sequence[Sequence[int]]) -> Tensor:
        """Each sequence lists rows of `table`."""
        order = np.argsort([-len(sequence) for sequence in sequences], kind="stable")
        rows, mirror, step_sizes = pack([sequences[index] for index in order.tolist()])
        states, final = self.sweep(0, table, (rows, rows[mirror]), step_sizes)
        for layer in range(1, self.gru.num_layers):
            forwards, backwards = torch.cat(states, dim=1)
            table = torch.cat([forwards, backwards.index_select(0, mirror)], dim=1)
            table = sliced_dropout(table, self.gru.dropout, self.training)
            states, final = self.sweep(layer, table, (torch.arange(len(rows)), mirror), step_sizes)
        return torch.cat([*final], dim=1)[torch.from_numpy(np.argsort(order))]

    def sweep(
        self, layer: int, table: Tensor, rows: tuple[Tensor, Tensor], step_sizes: list[int]
    ) -> tuple[list[Tensor], Tensor]:
        """The states after each step, and the last of each sequence, with direction as axis 0."""
        # Each of these holds the reset gate's, the update gate's and the new state's.
        input_weights, state_weights, input_biases, state_biases = (
            torch.stack(pair).view(2, 3, self.gru.hidden_size, -1).mT.unbind(1)
            for pair in zip(*self.gru.all_weights[2 * layer : 2 * layer + 2], strict=True)
        )
        biases = *map(torch.add, input_biases[:2], state_biases[:2], strict=True), input_biases[2]
        inputs = table.index_select(0, torch.cat(rows)).view(2, -1, table.shape[1])
        gates = (
            bias.baddbmm(inputs, weight).split(step_sizes, dim=1)
            for bias, weight in zip(biases, input_weights, strict=True)
        )
        to_reset, to_update, to_new = (weight.contiguous() for weight in state_weights)
        state = table.new_zeros(2, step_sizes[0], self.gru.hidden_size)
        states, ended = [], []
        for size, reset, update, new in zip(step_sizes, *gates, strict=True):
            if size < state.shape[1]:
                state, last = state.split([size, state.shape[1] - size], dim=1)
                ended.append(last)
            reset = reset.baddbmm(state, to_reset).sigmoid_()
            update = update.baddbmm(state, to_update).sigmoid_()
            new = new.addcmul(reset, state_biases[2].baddbmm(state, to_new)).tanh_()
            state = new.lerp(state, update)
            states.append(state)
        return states, torch.cat([state, *reversed(ended)], dim=1)


def pack(longest_first: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor, list[int]]:
    """The items step by step, the place of each one's mirror image, and the size of each step."""
    lengths = np.array([len(sequence) for sequence in longest_first])
    steps, owners = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
    step_sizes = np.bincount(steps)
    items = np.fromiter(chain.from_iterable(longest_first), np.int64)
    rows = items[(np.cumsum(lengths) - lengths)[owners] + steps]
    mirror = (np.cumsum(step_sizes) - step_sizes)[lengths[owners] - 1 - steps] + owners
    return torch.from_numpy(rows), torch.from_numpy(mirror), step_sizes.tolist()

import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_sequence

from affront.papers.utfpr.sequences import SequenceReader


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=7), min_size=1, max_size=6),
    st.integers(1, 3),
)
def test_states_and_gradients_are_those_of_pytorchs_gru(sequences, layers):
    torch.manual_seed(0)
    reader = SequenceReader(5, 4, layers, dropout=0).double()
    table = torch.randn(10, 5, dtype=torch.double, requires_grad=True)
    _, final = reader.gru(pack_sequence([table[rows] for rows in sequences], enforce_sorted=False))
    ours, theirs = (
        (states, torch.autograd.grad(states.sin().sum(), [table, *reader.parameters()]))
        for states in (reader(table, sequences), torch.cat([*final[-2:]], dim=1))
    )
    torch.testing.assert_close(ours, theirs)

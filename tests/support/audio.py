"""What verify expects of torchaudio's kernel, as a command that computes it on the CPU."""

TRANSDUCER_LOSS = """python -c '
import math, torch, torchaudio
targets, frames, labels = (torch.tensor(values, dtype=torch.int32) for values in ([[1]], [2], [1]))
loss = torchaudio.functional.rnnt_loss(torch.zeros(1, 2, 2, 3), targets, frames, labels, blank=0)
assert math.isclose(loss, -math.log(2 / 27), rel_tol=1e-5), loss
'"""

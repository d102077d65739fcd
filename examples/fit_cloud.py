"""Moves a cloud of points onto a ring by gradient descent. No matrix of pairs is ever stored."""

import rankwise as rw
import torch
from rankwise.autograd import differentiable

POINTS, STEPS = 2000, 200
gauss_conv = differentiable(rw.gauss_conv)


def affinity(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """The mean over all pairs of a wide and a narrow Gaussian of their distance."""
    weights = torch.full((len(y), 1), 1 / len(y))
    wide, narrow = (gauss_conv(x[:, None], y, weights, gamma, axis=1) for gamma in (0.5, 8))
    return (wide + narrow).mean()


def main() -> None:
    torch.manual_seed(0)
    angles = 2 * torch.pi * torch.rand(POINTS)
    ring = torch.stack([angles.cos(), angles.sin()], dim=1)
    cloud = (0.3 * torch.randn(POINTS, 2) + 0.5).requires_grad_()
    optimiser = torch.optim.Adam([cloud], lr=0.05)
    for step in range(STEPS + 1):
        # The maximum mean discrepancy, which is zero only for equal clouds
        loss = affinity(cloud, cloud) - 2 * affinity(cloud, ring) + affinity(ring, ring)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % 40 == 0:
            print(f"Step {step}: the discrepancy is {loss.item():.5f}")
    gap = (cloud.norm(dim=1) - 1).abs().mean().item()
    print(f"The points' mean distance from the ring: {gap:.3f}")
    if not gap < 0.1:
        raise SystemExit("That should be below 0.1.")


if __name__ == "__main__":
    main()

"""What the solvers and calculators have found."""

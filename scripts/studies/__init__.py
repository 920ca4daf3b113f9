"""What scripts/fit_win_probability and scripts/bench_validity share."""

"""Figures: results in, matplotlib axes or a `Drawing` out. One module per topic."""

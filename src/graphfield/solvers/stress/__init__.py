"""Stress: the sum over pairs of ((drawn distance - graph distance) / graph distance)²."""

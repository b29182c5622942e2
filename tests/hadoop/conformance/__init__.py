"""Holds Headroom to the decisions of Hadoop on generated scenarios."""

"""Measures the agent: everyday tasks, judged by what a scratch device holds afterwards."""

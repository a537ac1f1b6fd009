"""The nodes of the graph, and the running of steps behind them."""

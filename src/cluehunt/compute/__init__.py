"""Running moves: the driver that hands out batches, and the threads or machines that take them."""
